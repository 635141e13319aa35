"""The admins' long tasks, as a worker carries them out. Each returns the figures of its job."""

import tempfile
from pathlib import Path
from typing import Any

import stego
from stego import Callback, Progress

from . import downloads, files, pools, registry, services
from .models import LanguageModel, Pool, StoredFile

SAMPLES = 3


def install(*, name: str, device: str, progress: Callback) -> dict[str, Any]:
    downloads.fetch(LanguageModel.objects.get(name=name), progress)
    return {"model": name}


def train(
    *, name: str, method: str, preset: str, corpus: str | list[int], speaker: str = "", device: str, progress: Callback
) -> dict[str, Any]:
    from stego import training

    registry.check_name(name)
    text = _read(corpus, speaker, progress)
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "model.safetensors"
        model = training.train(text, output, method=method, preset=preset, name=name, device=device, progress=progress)
        samples = [model.sample() for _ in range(SAMPLES)]
        # The last chance to notice a cancellation.
        progress(Progress("Saving the model", 1.0))
        registry.add(path=output, name=name, source=LanguageModel.Source.TRAINED)
    return {"model": name, "samples": samples}


def fill(
    *, pool_id: int, count: int, corpus: str | list[int], speaker: str = "", device: str, progress: Callback
) -> dict[str, Any]:
    from stego import training

    pool = Pool.objects.filter(pk=pool_id).first()
    if pool is None:
        raise stego.InputError("The pool has been deleted.")
    # Some of what is found will be in the pool already.
    found = training.start_strings(
        _read(corpus, speaker, progress), services.load(pool.model), count + pool.starts.count()
    )
    progress(Progress("Saving the strings", 1.0))
    return {"pool": pool_id, "added": pools.add(pool, found, count)}


def _read(corpus: str | list[int], speaker: str, progress: Callback) -> Any:
    """`corpus` is one of `installed_corpora()`, or the ids of stored files."""
    from stego import training

    progress(Progress("Reading the corpus"))
    if isinstance(corpus, str):
        return training.read_corpus([corpus], speaker)
    with tempfile.TemporaryDirectory() as folder:
        # Django has already cut each upload's name down to its last part.
        stored = StoredFile.objects.filter(pk__in=corpus).order_by("pk")
        paths = {file: Path(folder, str(file.pk), file.name) for file in stored}
        for file, path in paths.items():
            files.copy_to(file, path)
        return training.read_corpus([str(path) for path in paths.values()], speaker)
