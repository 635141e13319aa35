"""From a download or a folder to one model file, which appears whole and checked or not at all."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from stego.errors import ModelError
from stego.methods.llm.conversion import config, recipe, tables, vocabulary, weights
from stego.methods.llm.tokeniser import Tokeniser
from stego.progress import Progress, Reporter
from stego.store.file import ModelFile, read_pinned
from stego.store.home import home
from stego.store.pretrained import FILES, Source

WAIT_SECONDS = 0.2
MALFORMED = (ArithmeticError, AttributeError, LookupError, ModelError, RecursionError, TypeError, ValueError)


class _Cancelled(BaseException):
    """Carries a callback's exception past the handlers that are meant for bad files and full disks."""


def install_source(name: str, source: Source, folder: Path | None, target: Path, report: Reporter) -> None:
    explaining(f"install {name}", partial(_install, name, source, folder, target), report)


def explaining(task: str, work: Callable[[Reporter], None], report: Reporter) -> None:
    """Do the work. A fault of the disk becomes a refusal, and a callback's exception comes out as it is."""
    try:
        return work(Reporter(partial(_forward, report)))
    except OSError as error:
        advice = f"STEGO_HOME says where models and downloads are kept, now in {home()}."
        raise ModelError(f"Cannot {task}: {error}. {advice}", field="model") from None
    except _Cancelled as cancelled:
        cause = cancelled.args[0]
    raise cause


def convert(name: str, source: Source, folder: Path, report: Reporter) -> ModelFile:
    tokeniser_path, weights_path = (folder / file for file in FILES)
    published = config.read(source.config)
    sizes = published.config
    tensors = vocabulary.converted(tokeniser_path) | tables.tables(sizes.head_dim, published.rope)
    tensors |= recipe.tensors(Tokeniser(ModelFile({}, tensors), sizes.vocab_size), source)
    for fraction, more in weights.converted([weights_path], published):
        report(f"Converting {name}", fraction)
        tensors |= more
    return ModelFile(recipe.settings(name, source) | sizes.settings(), tensors)


def _install(name: str, source: Source, folder: Path | None, target: Path, report: Reporter) -> None:
    if folder and not all((folder / file).is_file() for file in FILES):
        raise ModelError(f"The folder {folder} must hold {' and '.join(FILES)} of {source.repository}.", field="model")
    with turn(name, target, report) as scratch:
        if read_pinned(target, source.model_id):  # another process did it meanwhile
            return
        if folder is None:
            from stego.store.download import download  # huggingface_hub is slow to import

            download(name, source, scratch, report)
        if (file := _as_pinned(name, source, folder or scratch, report)) is None:
            files = f"The files in {folder}" if folder else "The downloaded files"
            advice = f"It takes {source.repository} at revision {source.revision}. Download it again."
            raise ModelError(f"{files} are damaged, or are not {name}. {advice}", field="model")
        written = scratch / target.name
        file.write(written)
        written.chmod(0o644)  # it is public, and a worker may run as another user than the one who installs
        written.replace(target)


def _as_pinned(name: str, source: Source, folder: Path, report: Reporter) -> ModelFile | None:
    try:
        with np.errstate(all="ignore"):
            file = convert(name, source, folder, report)
    except MALFORMED:
        return None
    return file if file.id == source.model_id else None


@contextmanager
def turn(name: str, target: Path, report: Reporter) -> Iterator[Path]:
    """Wait for any other process that installs this model, then lend an empty folder beside it."""
    lock, scratch = FileLock(target.with_suffix(".lock")), target.with_suffix(".installing")
    target.parent.mkdir(parents=True, exist_ok=True)
    while not lock.is_locked:
        try:
            lock.acquire(WAIT_SECONDS)
        except Timeout:
            report(f"Waiting for another installation of {name}")
    try:
        shutil.rmtree(scratch, ignore_errors=True)  # left by a process that was killed
        scratch.mkdir()
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        lock.release()


def _forward(report: Reporter, progress: Progress) -> None:
    try:
        report(progress.stage, progress.fraction, detail=progress.detail)
    except Exception as error:
        raise _Cancelled(error) from None
