"""Finding models by name or path, and keeping them loaded within a memory bound."""

import contextlib
import importlib
import os
import threading
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from stego.errors import InputError, ModelError, ModelMissingError
from stego.methods import METHODS
from stego.methods.base import Model
from stego.progress import Callback, Reporter
from stego.store import pretrained
from stego.store.file import ModelFile, invalid, read_pinned
from stego.store.precompiling import compiling_meanwhile

BUNDLE = Path(__file__).parent / "bundled"


class Bundled(NamedTuple):
    method: str
    model_id: str  # that its file must have
    summary: str


# Each method's default comes first.
BUNDLED = {
    "everyday": Bundled(
        "clls", "95500620b4da129f0773fd0e19aeb125", "Character LSTM trained on model-written chat messages"
    ),
    "gutenberg": Bundled(
        "clls", "8be413feab40b3dd5205e318aba6f584", "Character LSTM trained on novels from Project Gutenberg"
    ),
    "everyday-stbs": Bundled(
        "stbs", "8a8e5536485df6f5d718212a37b8504d", "Markov diagrams of model-written chat messages"
    ),
    "reviews": Bundled(
        "stbs", "36e36b6f802faca76360f0918e6be23c", "Markov diagrams of film reviews collected by Pang and Lee"
    ),
}
MEMORY_MB = 2560  # holds every named model at once

ModelLike = str | os.PathLike[str] | Model

_loaded: OrderedDict[tuple[Path, int, int, int], Model] = OrderedDict()
_lock = threading.RLock()


@dataclass(frozen=True)
class ModelInfo:
    name: str
    method: str
    installed: bool
    size: int  # of the file, or of the download if it is not installed
    summary: str


def list_models() -> list[ModelInfo]:
    """The models that have a name. Nothing is loaded."""
    infos = []
    for name, (method, _, summary) in BUNDLED.items():
        infos.append(ModelInfo(name, method, True, _path(name).stat().st_size, summary))
    for name, source in pretrained.SOURCES.items():
        installed = _path(name).exists()
        size = _path(name).stat().st_size if installed else source.download_bytes
        infos.append(ModelInfo(name, pretrained.METHOD, installed, size, source.summary))
    return infos


def install_model(name: str, folder: str | os.PathLike[str] | None = None, progress: Callback | None = None) -> Model:
    """Fetch a pretrained model, or read it from a folder, and convert it once. A damaged one is replaced."""
    if name not in pretrained.SOURCES:
        raise ModelError(f"Only these can be installed: {', '.join(pretrained.SOURCES)}.", field="model")
    with contextlib.suppress(ModelMissingError):
        return load_model(name)
    report = Reporter(progress)
    with contextlib.nullcontext() if folder else compiling_meanwhile(report):
        pretrained.install(name, Path(folder) if folder else None, report)
    return load_model(name)


def load_model(model: ModelLike) -> Model:
    if isinstance(model, Model):
        return model
    if not isinstance(model, str | os.PathLike):
        raise InputError("A model is given by its name, its path or a stego.Model.", field="model")
    path = _path(model)
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        if model in pretrained.SOURCES:
            raise ModelMissingError(missing(str(model)), field="model")
        names = ", ".join([*BUNDLED, *pretrained.SOURCES])
        raise ModelError(f"There is no model file {str(model)!r}. The named models are {names}.", field="model")
    status = path.stat()
    key = (path.resolve(), status.st_ino, status.st_mtime_ns, status.st_size)
    with _lock:
        if key not in _loaded or _pinned_id(model) not in (None, _loaded[key].id):
            _make_room(status.st_size)
            _loaded[key] = from_file(_read(model))
        _loaded.move_to_end(key)
        return _loaded[key]


def from_file(file: ModelFile) -> Model:
    method = file.setting("method", str)
    if method not in METHODS:
        raise invalid("method")
    # Imported on demand, so that a command pays only for the method that it uses.
    return importlib.import_module(f"stego.methods.{method}.model").load(file)


def default_model(method: str) -> str:
    """The largest pretrained model that is installed reads best, so installing one makes it the default."""
    here = [name for name in pretrained.SOURCES if method == pretrained.METHOD and _path(name).exists()]
    return here[-1] if here else METHODS[method].default_model


def with_id(model_id: str) -> Model:
    """Among the named models, and those that are loaded."""
    with _lock:
        loaded = [model for model in _loaded.values() if model.id == model_id]
    named = [name for name in (*BUNDLED, *pretrained.SOURCES) if _pinned_id(name) == model_id]
    if not (loaded or named):
        raise ModelError("A model of the sender's own wrote this cover. Name its file.", field="model")
    return loaded[0] if loaded else load_model(named[0])


def installed(first: str | None, only: str | None) -> Iterator[Model]:
    """The named models that are here, those of the method `first` first. Each loads when it is reached."""
    infos = [info for info in list_models() if info.installed and only in (None, info.method)]
    return (load_model(info.name) for info in sorted(infos, key=lambda info: info.method != first))


def missing(name: str) -> str:
    return (
        f"The model {name} is not installed. Install it with 'stego models install {name}', or ask the site's admin to."
    )


def _path(model: str | os.PathLike[str]) -> Path:
    if model in BUNDLED:
        return BUNDLE / f"{model}.safetensors"
    return pretrained.path(str(model)) if model in pretrained.SOURCES else Path(model)


def _pinned_id(model: str | os.PathLike[str]) -> str | None:
    if model in BUNDLED:
        return BUNDLED[str(model)].model_id
    return pretrained.SOURCES[str(model)].model_id if model in pretrained.SOURCES else None


def _read(model: str | os.PathLike[str]) -> ModelFile:
    """A named model with one wrong bit would write covers that nobody else can read."""
    pinned_id = _pinned_id(model)
    if pinned_id is None:
        return ModelFile.read(_path(model))
    if file := read_pinned(_path(model), pinned_id):
        return file
    if model in BUNDLED:
        raise ModelError(f"The bundled model {model} is damaged. Install stegoweb again.", field="model")
    raise ModelMissingError(
        f"The model {model} is damaged. Repair it with 'stego models install {model}', or ask the site's admin to.",
        field="model",
    )


def _make_room(size: int) -> None:
    megabytes = os.environ.get("STEGO_MODEL_MEMORY") or str(MEMORY_MB)
    if not megabytes.isdecimal():
        raise InputError(f"Set STEGO_MODEL_MEMORY to a number of megabytes, such as {MEMORY_MB}.")
    bound = int(megabytes) * 10**6
    while _loaded and size + sum(model.size for model in _loaded.values()) > bound:
        _loaded.popitem(last=False)
