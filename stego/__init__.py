"""Hide a secret in generated, ordinary-looking English, and get it back on any machine."""

import importlib
from typing import TYPE_CHECKING, Any

from stego import limits, pools
from stego.corpus.encodings import decode_text
from stego.errors import (
    CorpusError,
    DeviceError,
    InputError,
    LimitError,
    ModelError,
    ModelMissingError,
    NotACoverError,
    RevealError,
    SerialNeededError,
    StegoError,
)
from stego.progress import Progress
from stego.results import Candidate, Hidden, Revealed

if TYPE_CHECKING:
    from stego.hiding import hide
    from stego.methods.base import Model
    from stego.readiness import best_device, warm
    from stego.revealing import reveal, reveal_details
    from stego.store.registry import ModelInfo, install_model, list_models, load_model

# These bring in numpy or numba, which `stego --help` and a web process should not wait for.
_ON_DEMAND = {
    "hiding": ["hide"],
    "methods.base": ["Model"],
    "readiness": ["best_device", "warm"],
    "store.registry": ["ModelInfo", "install_model", "list_models", "load_model"],
    "revealing": ["reveal", "reveal_details"],
}

__all__ = [
    "Candidate", "CorpusError", "DeviceError", "Hidden", "InputError", "LimitError", "Model", "ModelError", "ModelInfo",
    "ModelMissingError", "NotACoverError", "Progress", "RevealError", "Revealed", "SerialNeededError", "StegoError",
    "best_device", "decode_text", "hide", "install_model", "limits", "list_models", "load_model", "pools", "reveal",
    "reveal_details", "warm",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name == "training":
        return importlib.import_module("stego.training")
    for module, names in _ON_DEMAND.items():
        if name in names:
            return getattr(importlib.import_module(f"stego.{module}"), name)
    raise AttributeError(f"module 'stego' has no attribute {name!r}")
