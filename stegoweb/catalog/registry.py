"""How models enter the catalog, change state and leave it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

import stego

from . import files
from .models import POOL_STRINGS, START_CHARACTERS, LanguageModel, Method, Pool, Start

Source, State = LanguageModel.Source, LanguageModel.State

OWN_POOL = "Standard"
# For the hide form's estimate, until a worker has fetched the model and read its own figure.
PRETRAINED_CHARACTERS_PER_BYTE = 13.0


def local_path(entry: LanguageModel) -> Path:
    return Path(settings.DATA_DIR) / "models" / f"{entry.digest}.safetensors"


def register_builtin() -> None:
    """List the library's own models. The first of each method starts as its default."""
    for info in stego.list_models():
        first = not LanguageModel.objects.filter(method=info.method).exists()
        pretrained = info.method == Method.LLM
        entry, _ = LanguageModel.objects.get_or_create(
            name=info.name,
            defaults={
                "method": info.method,
                "source": Source.PRETRAINED if pretrained else Source.BUNDLED,
                "state": State.ENABLED if first else State.DISABLED,
                "is_default": first,
                "summary": info.summary,
                "size": info.size,
                "characters_per_byte": PRETRAINED_CHARACTERS_PER_BYTE,
            },
        )
        if info.installed and not pretrained:
            describe(entry, stego.load_model(info.name))


@transaction.atomic
def describe(entry: LanguageModel, model: stego.Model) -> None:
    """Copy a model's figures and start strings, so that pages need not load it."""
    figures = {
        "digest": model.id,
        "size": model.size,
        "about": _plain(model.about),
        "characters_per_byte": model.characters_per_byte,
    }
    changed = LanguageModel.objects.filter(pk=entry.pk).exclude(digest=model.id).update(**figures)
    entry.refresh_from_db()
    if changed and model.starts and model.method != Method.LLM:
        pool, _ = Pool.objects.get_or_create(model=entry, name=OWN_POOL)
        texts = [text for text in model.starts[:POOL_STRINGS] if len(text) <= START_CHARACTERS and text.isprintable()]
        Start.objects.bulk_create((Start(pool=pool, text=text) for text in texts), ignore_conflicts=True)


def _plain(about: dict[str, Any]) -> dict[str, Any]:
    """An imported file may say anything of itself. Keep what the panel shows, where it is of the right kind."""
    words = {key: about.get(key) for key in ("corpus", "credit")}
    numbers = {key: about.get(key) for key in ("held_out_bits", "detection")}
    return {
        **{key: text[:1000] for key, text in words.items() if isinstance(text, str) and text.isprintable()},
        **{key: number for key, number in numbers.items() if isinstance(number, int | float) and 0 <= number < 100},
    }


def check_name(name: str) -> None:
    if LanguageModel.objects.filter(name=name).exists():
        raise stego.InputError(f"There is already a model called “{name}”. Choose another name.", field="name")


def add(*, path: Path, name: str, source: str) -> LanguageModel:
    """Validate a model file and keep it. The file holds only numbers and text, and none of it is executed."""
    model = stego.load_model(path)
    with transaction.atomic(), path.open("rb") as stream:
        check_name(name)
        if twin := LanguageModel.objects.filter(digest=model.id).first():
            raise stego.ModelError(f"This site already has that model, as “{twin.name}”.")
        entry = LanguageModel.objects.create(
            name=name,
            method=model.method,
            source=source,
            characters_per_byte=model.characters_per_byte,
            file=files.store(f"{name}.safetensors", stream),
        )
        _keep_a_default(entry.method)
        describe(entry, model)
    return entry


@transaction.atomic
def enable(entry: LanguageModel) -> None:
    LanguageModel.objects.filter(pk=entry.pk).update(state=State.ENABLED)
    _keep_a_default(entry.method)


@transaction.atomic
def make_default(entry: LanguageModel) -> None:
    LanguageModel.objects.filter(method=entry.method).update(is_default=False)
    LanguageModel.objects.filter(pk=entry.pk).update(is_default=True, state=State.ENABLED)


@transaction.atomic
def retire(entry: LanguageModel) -> None:
    """Stop offering a model. It goes on revealing, and another of its method becomes the default."""
    LanguageModel.objects.filter(pk=entry.pk).update(state=State.RETIRED, is_default=False)
    _keep_a_default(entry.method)


def _keep_a_default(method: str) -> None:
    rest = LanguageModel.objects.filter(method=method, state=State.ENABLED)
    if heir := rest.order_by("-is_default", "pk").first():
        make_default(heir)


@transaction.atomic
def delete(entry: LanguageModel) -> None:
    entry = LanguageModel.objects.select_for_update().get(pk=entry.pk)
    if entry.file is None or entry.uses:
        raise stego.InputError(f"“{entry.name}” cannot be deleted, since texts may depend on it. Retire it instead.")
    local_path(entry).unlink(missing_ok=True)
    entry.delete()
    entry.file.delete()
    _keep_a_default(entry.method)
