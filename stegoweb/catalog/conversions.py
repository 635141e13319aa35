"""Converting a published model, as a worker carries it out."""

import tempfile
from pathlib import Path
from typing import Any

from django.conf import settings

import stego
from stego import Callback, Progress, limits

from . import registry
from .builds import SAMPLES
from .models import LanguageModel

FOLDERS = "checkpoints"  # in the data folder. An admin can name no other place on a worker's disk


def is_folder_name(typed: str) -> bool:
    return typed.isprintable() and not typed.startswith(".") and not set(typed) & set("/\\:")


def on_the_hub(typed: str) -> str:
    """In the form that the library never takes for a folder."""
    return f"hf://{typed}"


def convert(*, name: str, source: str, device: str, progress: Callback, **options: Any) -> dict[str, Any]:
    registry.check_name(name)
    where = Path(settings.DATA_DIR, FOLDERS, source) if is_folder_name(source) else on_the_hub(source)
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "model.safetensors"
        model = stego.convert_model(where, output, name=name, largest=limits.MODEL_BYTES, progress=progress, **options)
        samples = []
        for done in range(SAMPLES):
            progress(Progress("Writing samples", done / SAMPLES))
            samples.append(model.sample())
        # The last chance to notice a cancellation.
        progress(Progress("Adding the model to the site", 1.0))
        registry.add(path=output, name=name, source=LanguageModel.Source.CONVERTED)
    return {"model": name, "samples": samples}
