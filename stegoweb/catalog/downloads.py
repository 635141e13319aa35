"""A pretrained model's file is too large for the database, so each machine downloads its own."""

from __future__ import annotations

import stego
from stego import Callback

from . import registry
from .models import LanguageModel


def is_here(entry: LanguageModel) -> bool:
    """Whether this machine can load the model without downloading it."""
    if entry.file_id is not None:
        return True
    return any(info.installed for info in stego.list_models() if info.name == entry.name)


def fetch(entry: LanguageModel, progress: Callback | None = None) -> None:
    """Download a pretrained model unless this machine has it. Nothing else on the site downloads."""
    if entry.source != LanguageModel.Source.PRETRAINED:
        return
    model = stego.install_model(entry.name, progress=progress)
    if entry.digest != model.id:
        registry.describe(entry, model)
