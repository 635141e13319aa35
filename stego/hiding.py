"""secret -> seal -> payload -> write -> cover."""

import time
from collections.abc import Mapping
from dataclasses import replace

from stego import arguments, sealing
from stego.backends import devices
from stego.errors import InputError, StegoError
from stego.formats.packing import to_bytes
from stego.keys import Key, as_key
from stego.methods import METHODS, list_methods
from stego.methods.base import Model
from stego.options import Options
from stego.progress import Callback, Reporter
from stego.results import Draft, Hidden
from stego.store import pretrained, registry
from stego.writing.composing import Composition

ATTEMPTS = 4


def hide(
    secret: str | bytes,
    passphrase: str | Key,
    *,
    method: str | None = None,
    model: registry.ModelLike | None = None,
    candidates: int | None = None,
    bits: int | None = None,
    opening: str | None = None,
    optimal: bool = False,
    topic: str | None = None,
    reply_to: str | None = None,
    part_length: int | None = None,
    pool: Mapping[str, float] | None = None,
    device: str | None = None,
    progress: Callback | None = None,
) -> Hidden:
    """Hide a secret in generated text. The method is the model's, or else "clls". See docs/library.md."""
    started = time.perf_counter()
    secret, key = arguments.secret(secret), as_key(passphrase)
    key.check_strength()
    arguments.progress(progress)
    options = Options(candidates, bits, optimal, opening, topic, reply_to, part_length, pool)
    device, size = devices.checked(device), len(to_bytes(secret))
    writer, report = chosen_model(method, model, options, size, progress), Reporter(progress)
    secret_bits = (7 if isinstance(secret, str) and secret.isascii() else 8) * size
    # A payload whose every first sentence is unusable is a dead end, so each attempt seals afresh.
    for _ in range(ATTEMPTS):
        report("Sealing the secret")
        draft = Draft(sealing.seal(secret, key).hex(), secret_bits, options)
        if hidden := compose(writer, draft, device, report):
            return replace(hidden, seconds=time.perf_counter() - started)
    raise no_cover()


def compose(model: Model, draft: Draft, device: str, report: Reporter) -> Hidden | None:
    def attempt(device: str) -> Hidden | None:
        composition = Composition(model, draft, device, report)
        return composition.best(composition.beginnings())

    return devices.or_on_cpu(attempt, device)


def no_cover() -> StegoError:
    message = "No cover passed its check, so none was given out. Try another opening or model, or longer parts."
    return StegoError(message, code="no_cover")


def chosen_model(
    method: str | None, model: registry.ModelLike | None, options: Options, size: int, progress: Callback | None
) -> Model:
    """Loaded or installed, and known to suit the options and a secret of this size."""
    info = arguments.method(method)
    model = registry.default_model((info or list_methods()[0]).name) if model is None else model
    if isinstance(model, str) and model in pretrained.SOURCES and method in (None, pretrained.METHOD):
        options.check_for(METHODS[pretrained.METHOD], size)  # before a download, not after
        return registry.install_model(model, progress=progress)
    loaded = registry.load_model(model)
    check_method(loaded, method)
    options.check_for(loaded.info, size)
    return loaded


def check_method(model: Model, method: str | None) -> None:
    if method not in (None, model.method):
        raise InputError(f"The model {model.name} is for the {model.method} method, not {method}.", field="model")
