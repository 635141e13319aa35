"""A published model's files, in a folder or on the Hugging Face Hub. Each is fetched only when it is asked for."""

import json
import os
import re
from abc import ABC, abstractmethod
from pathlib import Path

from stego.errors import ModelError, ModelMissingError
from stego.methods.llm.conversion.config import unsupported
from stego.progress import Reporter

WEIGHTS, INDEX = "model.safetensors", "model.safetensors.index.json"
_SHARD = re.compile(r"\w[\w.-]*\.safetensors")
_CACHED = re.compile("/models--([^/]+?)--([^/]+)/snapshots/[^/]+$")  # where the Hub's own client keeps a model
_PART = r"\w[\w.-]{0,95}"
_REPOSITORY = re.compile(rf"({_PART}/{_PART})(?:@({_PART}))?", re.ASCII)
_ADDRESS = re.compile(
    rf"(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co/({_PART}/{_PART})(?:/(?:tree|blob)/({_PART}))?(?:[/?#]\S*)?",
    re.ASCII,
)


def repository_in(typed: str) -> tuple[str, str] | None:
    """The repository and revision of "owner/name", "owner/name@revision" or a page's address, after any "hf://"."""
    typed = typed.strip().removeprefix("hf://")
    found = _ADDRESS.fullmatch(typed) or _REPOSITORY.fullmatch(typed)
    return (found[1], found[2] or "main") if found else None


class Checkpoint(ABC):
    name: str

    @abstractmethod
    def has(self, file: str) -> bool: ...

    @abstractmethod
    def fetch(self, *files: str) -> list[Path]: ...

    def need(self, *files: str) -> list[Path]:
        for file in files:
            if not self.has(file):
                raise unsupported(f"{self.name} has no {file}")
        return self.fetch(*files)

    def weights(self) -> list[Path]:
        """Only safetensors, since reading PyTorch's own files can run code."""
        if self.has(WEIGHTS) or not self.has(INDEX):
            return self.need(WEIGHTS)
        [index] = self.fetch(INDEX)
        shards = sorted(set(json.loads(index.read_bytes())["weight_map"].values()))
        if not all(map(_SHARD.fullmatch, shards)):
            raise unsupported(f"its {INDEX} names a file that is not a .safetensors beside it")
        return self.need(*shards)


class Folder(Checkpoint):
    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        cached = _CACHED.search(self._path.as_posix())
        self.name = f"{cached[1]}/{cached[2]}" if cached else self._path.name

    def has(self, file: str) -> bool:
        return (self._path / file).is_file()

    def fetch(self, *files: str) -> list[Path]:
        return [self._path / file for file in files]


class Repository(Checkpoint):
    """Every file comes from one commit, even if the branch moves meanwhile."""

    def __init__(self, name: str, revision: str, scratch: Path, report: Reporter) -> None:
        self.name, self._revision, self._scratch, self._report = name, revision, scratch, report
        self._sizes: dict[str, int | None] = {}

    def has(self, file: str) -> bool:
        from stego.store import download  # huggingface_hub is slow to import

        if file not in self._sizes:
            found = download.look_up(self.name, self._revision, file, self._failure)
            self._revision, self._sizes[file] = found or (self._revision, None)
        return self._sizes[file] is not None

    def fetch(self, *files: str) -> list[Path]:
        from stego.store import download

        size = sum(self._sizes[file] or 0 for file in files)
        stage = f"Downloading {files[0] if len(files) == 1 else 'the weights'} of {self.name}"
        meter = download.Meter(stage, size, self._report, self._failure)
        download.fetch(self.name, self._revision, files, self._scratch, meter)
        return [self._scratch / file for file in files]

    def _failure(self, reason: str) -> ModelMissingError:
        advice = "Check the connection and try again, or convert it from a folder."
        if reason.endswith(("401", "403", "404")):
            advice = "Check its name. If it is private or gated, as Llama is, get access on the Hub and set HF_TOKEN."
        return ModelMissingError(f"Could not download {self.name} ({reason}). {advice}", field="model")


def folder_of(source: str | os.PathLike[str]) -> Path | None:
    """None if the source is on the Hub. A folder wins over a repository of the same name."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if str(source).strip() and os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return path
    if isinstance(source, str) and repository_in(source):
        return None
    raise ModelError(
        f"There is no folder {str(source)!r:.200}. Name the folder that holds a model's config.json, or a model on "
        "the Hugging Face Hub, such as Qwen/Qwen3-0.6B.",
        field="model",
    )
