"""How models enter the catalog, change state and leave it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

import stego

from . import defaults, files
from .models import POOL_STRINGS, START_CHARACTERS, LanguageModel, Pool, Start, StoredFile, lock_catalog

Source, State = LanguageModel.Source, LanguageModel.State

OWN_POOL = "Standard"


def local_path(entry: LanguageModel) -> Path:
    return Path(settings.DATA_DIR) / "models" / f"{entry.digest}.safetensors"


@transaction.atomic
def describe(entry: LanguageModel, model: stego.Model) -> None:
    """Copy a model's figures and start strings, so that pages need not load it."""
    figures = {
        "digest": model.id,
        "size": model.size,
        "about": _plain(model.about),
        "characters_per_byte": model.characters_per_byte,
    }
    lock_catalog()
    entry.refresh_from_db()
    if entry.digest == model.id:
        return
    just_installed = not entry.installed
    LanguageModel.objects.filter(pk=entry.pk).update(**figures)
    entry.refresh_from_db()
    if entry.takes_pools:
        _copy_starts(entry, model)
    elif just_installed and entry.source == Source.PRETRAINED:
        defaults.welcome(entry)


def _copy_starts(entry: LanguageModel, model: stego.Model) -> None:
    texts = [text for text in model.starts[:POOL_STRINGS] if len(text) <= START_CHARACTERS and text.isprintable()]
    if texts:
        pool, _ = Pool.objects.get_or_create(model=entry, name=OWN_POOL)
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
        lock_catalog()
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
        defaults.settle(entry.method)
        describe(entry, model)
    return entry


@transaction.atomic
def enable(entry: LanguageModel) -> None:
    lock_catalog()
    LanguageModel.objects.filter(pk=entry.pk).update(state=State.ENABLED)
    defaults.settle(entry.method)


@transaction.atomic
def disable(entry: LanguageModel) -> None:
    """Stop offering a model. It goes on revealing, and another of its method becomes the default."""
    lock_catalog()
    row = LanguageModel.objects.filter(pk=entry.pk)
    row.update(state=State.DISABLED, is_default=False, chosen_by_admin=False)
    defaults.settle(entry.method)


def why_kept(entry: LanguageModel) -> str | None:
    """Why the model cannot be deleted, or None if it can."""
    if entry.file_id is None:
        return "It comes with stegoweb, so texts from anywhere may need it."
    if entry.uses:
        return "It has been used here, and may be the only way to read those texts."
    return None


@transaction.atomic
def delete(entry: LanguageModel) -> None:
    lock_catalog()
    current = LanguageModel.objects.filter(pk=entry.pk).first()
    if current is None:
        return
    if reason := why_kept(current):
        raise stego.InputError(f"“{entry.name}” cannot be deleted. {reason}")
    local_path(current).unlink(missing_ok=True)
    file = StoredFile.objects.get(model=current)
    current.delete()
    file.delete()
    defaults.settle(current.method)
