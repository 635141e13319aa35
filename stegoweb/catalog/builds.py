"""Training and installing, as a worker carries them out."""

import tempfile
from pathlib import Path

import stego
from stego.progress import Callback, Progress
from stegoweb.catalog import files, registry, services
from stegoweb.catalog.models import Build, LanguageModel, Method


def run(build: Build, *, device: str | None = None, progress: Callback) -> LanguageModel:
    """Safe to call again after a worker was lost."""
    if build.model is None:
        if build.method == Method.LLM:
            build.model = LanguageModel.objects.get(name=build.name)
            services.load(build.model, progress)
        else:
            build.model = _train(build, device, progress)
        build.save(update_fields=["model"])
    build.files.all().delete()
    return build.model


def _train(build: Build, device: str | None, progress: Callback) -> LanguageModel:
    from stego import training

    build.losses = []

    def record(update: Progress) -> None:
        progress(update)
        if update.loss is not None:
            build.losses.append(update.loss)
        if update.loss is not None or (update.texts and list(update.texts) != build.samples):
            build.samples = list(update.texts) or build.samples
            build.save(update_fields=["losses", "samples"])

    with tempfile.TemporaryDirectory() as folder:
        record(Progress("Reading the corpus"))
        corpus = training.read_corpus(_sources(build, Path(folder)))
        output = Path(folder) / "model.safetensors"
        model: stego.Model = training.train(
            corpus, output, method=build.method, preset=build.preset, name=build.name, device=device, progress=record
        )
        record(Progress("Saving the model", texts=tuple(model.sample() for _ in range(3))))
        return registry.add(path=output, name=build.name, source=LanguageModel.Source.TRAINED)


def _sources(build: Build, folder: Path) -> list[Path | str]:
    sources: list[Path | str] = [f"nltk:{build.nltk_corpus}"] if build.nltk_corpus else []
    for file in build.files.order_by("pk"):
        # Django has already cut an upload's name down to its last part.
        path = folder / str(file.pk) / file.name
        files.copy_to(file, path)
        sources.append(path)
    return sources
