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
    SeveralSecretsError,
    SpeakerNeededError,
    StegoError,
)
from stego.formats.packing import NamedFile
from stego.formats.v1.text import canonical, tidy
from stego.methods import MethodInfo, expected_method, list_methods
from stego.progress import Callback, Progress, announcing_compiles
from stego.results import Candidate, Hidden, Revealed, Secrets

if TYPE_CHECKING:
    from stego.checks import check_find, check_hide, check_reveal, check_write
    from stego.hiding import hide
    from stego.keys import Contact, Identity
    from stego.methods.base import Model
    from stego.readiness import best_device, warm
    from stego.revealing import reveal, reveal_all, reveal_details
    from stego.rewriting import alternatives, rewrite
    from stego.store.converting import check_convert, convert_model
    from stego.store.registry import ModelInfo, install_model, list_models, load_model

# These bring in numpy or numba, which `stego --help` and a web process should not wait for.
_ON_DEMAND = {
    "checks": ["check_find", "check_hide", "check_reveal", "check_write"],
    "hiding": ["hide"],
    "keys": ["Contact", "Identity"],
    "methods.base": ["Model"],
    "readiness": ["best_device", "warm"],
    "store.converting": ["check_convert", "convert_model"],
    "store.registry": ["ModelInfo", "install_model", "list_models", "load_model"],
    "revealing": ["reveal", "reveal_all", "reveal_details"],
    "rewriting": ["alternatives", "rewrite"],
}

__all__ = [
    "Callback", "Candidate", "Contact", "CorpusError", "DeviceError", "Hidden", "Identity", "InputError",
    "LimitError", "MethodInfo", "Model", "ModelError", "ModelInfo", "ModelMissingError", "NamedFile",
    "NotACoverError", "Progress", "RevealError", "Revealed", "Secrets", "SerialNeededError", "SeveralSecretsError",
    "SpeakerNeededError", "StegoError", "alternatives", "announcing_compiles", "best_device", "canonical",
    "check_convert", "check_find", "check_hide", "check_reveal", "check_write", "convert_model", "decode_text",
    "expected_method", "hide", "install_model", "limits", "list_methods", "list_models", "load_model", "pools",
    "reveal", "reveal_all", "reveal_details", "rewrite", "tidy", "warm",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name in ("sealed", "training"):
        return importlib.import_module(f"stego.{name}")
    for module, names in _ON_DEMAND.items():
        if name in names:
            return getattr(importlib.import_module(f"stego.{module}"), name)
    raise AttributeError(f"module 'stego' has no attribute {name!r}")
