"""Listing the library's own models in the catalog, after every migration."""

from __future__ import annotations

from itertools import count

from django.db import transaction

import stego

from . import defaults, methods, registry
from .models import LanguageModel, lock_catalog

Source, State = LanguageModel.Source, LanguageModel.State

# For the hide form's estimate, until a worker has fetched the model and read its own figure.
PRETRAINED_CHARACTERS_PER_BYTE = 13.0


@transaction.atomic
def register() -> None:
    lock_catalog()
    infos = stego.list_models()
    for info in infos:
        if info.method in methods.trainable():
            entry = _entry(info, Source.BUNDLED, State.ENABLED)
            registry.describe(entry, stego.load_model(info.name))

    # Anyone who hides with a pretrained model starts its download, so only the smallest is offered.
    pretrained = [info for info in infos if info.method not in methods.trainable()]
    for info in sorted(pretrained, key=lambda info: info.size):
        first = not LanguageModel.objects.filter(source=Source.PRETRAINED).exists()
        _entry(info, Source.PRETRAINED, State.ENABLED if first else State.DISABLED)

    for method in stego.list_methods():
        defaults.settle(method.name)


def _entry(info: stego.ModelInfo, source: str, state: str) -> LanguageModel:
    _free_name(info.name)
    at_first = {
        "method": info.method,
        "source": source,
        "state": state,
        "summary": info.summary,
        "size": info.size,
        "characters_per_byte": PRETRAINED_CHARACTERS_PER_BYTE,
    }
    entry, _ = LanguageModel.objects.update_or_create(
        name=info.name, defaults={"summary": info.summary}, create_defaults=at_first
    )
    return entry


def _free_name(name: str) -> None:
    """An admin may have given their own model a name that the library has since taken."""
    if own := LanguageModel.objects.filter(name=name, file__isnull=False).first():
        taken = set(LanguageModel.objects.values_list("name", flat=True))
        numbered = (f"{name}-{number}" for number in count(2))
        own.name = next(each for each in numbered if each not in taken)
        own.save(update_fields=["name"])
