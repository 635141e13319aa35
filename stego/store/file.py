"""A model file: integer tensors and JSON settings in safetensors. Nothing in one is ever executed."""

import hashlib
import json
import math
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from stego import limits
from stego.errors import LimitError, ModelError

FORMATS = (1, 2)  # of covers
MAPPED_BYTES = 100_000_000
DTYPES = {"I8": "i1", "U8": "u1", "I16": "<i2", "U16": "<u2", "I32": "<i4", "U32": "<u4", "I64": "<i8", "U64": "<u8"}


def invalid(part: str) -> ModelError:
    return ModelError(f"This model file is damaged or was not made by stego: check its {part}.", field="model")


def from_lines(lines: Iterable[str]) -> np.ndarray:
    """A list of strings as a tensor, for `ModelFile.lines`."""
    return np.frombuffer("".join(f"{line}\n" for line in lines).encode(), np.uint8)


def _tensors(path: Path) -> dict[str, np.ndarray]:
    """Views of the file's bytes. safetensors' own reader copies them, which takes twice the file's size in memory.

    A large file is mapped, so that processes share its pages. A small one is read, so that it may be overwritten.
    """
    large = path.stat().st_size > MAPPED_BYTES
    data = np.memmap(path, np.uint8, mode="c") if large else np.fromfile(path, np.uint8)
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header = json.loads(data[8:start].tobytes())
    del header["__metadata__"]
    tensors = {}
    for name, entry in header.items():
        shape, offset = entry["shape"], start + entry["data_offsets"][0]
        flat = np.frombuffer(data, DTYPES[entry["dtype"]], math.prod(shape), offset)
        tensors[name] = np.require(flat.reshape(shape), requirements=["ALIGNED"])
    return tensors


class ModelFile:
    """Its accessors check what they return: compiled kernels index with these numbers unchecked."""

    def __init__(self, settings: dict[str, Any], tensors: dict[str, np.ndarray]) -> None:
        self.settings = {"format": FORMATS[-1], **settings}
        self.tensors = tensors

    @classmethod
    def read(cls, path: Path) -> "ModelFile":
        try:
            if path.stat().st_size > limits.LOCAL_MODEL_BYTES:
                raise LimitError(
                    f"A model file may have {limits.LOCAL_MODEL_BYTES // 10**9} GB at most.", field="model"
                )
            with safetensors.safe_open(path, "np") as source:  # which checks the layout
                metadata = source.metadata()
            settings = json.loads(metadata["stego"])
            if settings["format"] not in FORMATS:
                raise ModelError("This model file is in a format that needs a newer stego.", field="model")
            file = cls(settings, _tensors(path))
        except OSError as error:
            raise ModelError(f"Cannot read the model file {path}: {error.strerror or error}.", field="model") from None
        except (safetensors.SafetensorError, AttributeError, KeyError, TypeError, ValueError, RecursionError):
            raise invalid("origin, and that it was copied whole") from None
        if metadata.get("id", file.id) != file.id:  # the earliest files state none
            raise ModelError("This model file is damaged: it does not match its own id. Copy it again.", field="model")
        return file

    def write(self, path: Path) -> None:
        """Whole or not at all."""
        partial = path.with_name(f"{path.name}.partial")
        try:
            partial.touch()
            mode = partial.stat().st_mode  # safetensors would leave it readable by its owner alone
            safetensors.numpy.save_file(self.tensors, partial, {"stego": self._json, "id": self.id})
            partial.chmod(mode)
            partial.replace(path)
        except (OSError, safetensors.SafetensorError) as error:
            raise ModelError(f"Cannot write the model file {path}: {error}.") from None
        finally:
            partial.unlink(missing_ok=True)

    @property
    def format(self) -> int:
        """The oldest cover format that the model had. It also serves every later one."""
        return self.settings["format"]

    @property
    def _json(self) -> str:
        return json.dumps(self.settings, sort_keys=True, separators=(",", ":"))

    @cached_property
    def id(self) -> str:
        """A hash of the content, whichever version of safetensors laid it out."""
        digest = hashlib.sha256(self._json.encode())
        for name, tensor in sorted(self.tensors.items()):
            digest.update(f"\n{name} {tensor.dtype} {'x'.join(map(str, tensor.shape))}\n".encode())
            digest.update(np.ascontiguousarray(tensor).reshape(-1).view(np.uint8).data)
        return digest.hexdigest()[:32]

    @property
    def size(self) -> int:
        return sum(tensor.nbytes for tensor in self.tensors.values())

    def setting(self, name: str, kind: type, low: Any = None, high: Any = None) -> Any:
        value: Any = self.settings.get(name)
        if type(value) is not kind or (low is not None and not low <= value <= high):
            raise invalid(f"setting '{name}'")
        return value

    def tensor(
        self, name: str, dtype: type, shape: tuple[int | None, ...], low: int | None = None, high: int | None = None
    ) -> np.ndarray:
        """None in `shape` stands for any length."""
        found = self.tensors.get(name)
        if (
            found is None
            or found.dtype != dtype
            or found.ndim != len(shape)
            or any(wanted not in (None, length) for wanted, length in zip(shape, found.shape, strict=True))
            or (low is not None and found.size and not low <= found.min() <= found.max() <= high)
        ):
            raise invalid(f"tensor '{name}'")
        return found

    def lines(self, name: str) -> list[str]:
        try:
            return self.tensor(name, np.uint8, (None,)).tobytes().decode().split("\n")[:-1]
        except UnicodeDecodeError:
            raise invalid(f"list '{name}'") from None


def check_unused(path: Path) -> None:
    """A model may never be made again, and its covers open with no other. So no file is ever replaced."""
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise ModelError(f"Cannot write {path}. Name a file in a folder that exists.", field="output")
    if path.exists() and (not path.is_file() or path.stat().st_size):
        raise ModelError(
            f"{path} already exists. Name a new file: covers that a model wrote open with no other.", field="output"
        )


def read_pinned(path: Path, model_id: str) -> ModelFile | None:
    """None unless the file is there, whole, and the very model that is meant."""
    try:
        file = ModelFile.read(path)
    except (ModelError, LimitError):
        return None
    return file if file.id == model_id else None
