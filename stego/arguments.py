"""Checks on what a caller passes, made before any work."""

import dataclasses
import math
from collections.abc import Mapping

from stego import limits
from stego.compression import to_bytes
from stego.errors import InputError, LimitError
from stego.methods.base import Model, Options
from stego.store.registry import DEFAULTS
from stego.text.canonical import tidy


def secret(value: object) -> str | bytes:
    if isinstance(value, bytearray | memoryview):
        value = bytes(value)
    if not isinstance(value, str | bytes):
        raise InputError("The secret must be text or bytes.", field="secret")
    if not value:
        raise InputError("The secret is empty. Give a message or a file to hide.", field="secret")
    if len(value) > limits.SECRET_BYTES or len(to_bytes(value)) > limits.SECRET_BYTES:
        raise LimitError(f"The secret is over {limits.SECRET_BYTES // 1024} KiB. Shorten or split it.", field="secret")
    return value


def passphrase(value: object) -> None:
    if not tidy(optional_text(value, "passphrase", limits.PASSPHRASE_CHARACTERS) or "").strip():
        raise InputError("The passphrase is empty. Sender and receiver need the same one.", field="passphrase")


def paste(value: object) -> None:
    if not isinstance(value, str):
        raise InputError("The cover text must be a str. stego.decode_text reads a file's bytes.", field="text")
    if len(value) > limits.PASTE_BYTES or len(to_bytes(value)) > limits.PASTE_BYTES:
        raise LimitError(f"The text is over {limits.PASTE_BYTES // 10**6} MB. Paste the cover alone.", field="text")
    if not value.strip():
        raise InputError("The cover text is empty. Paste the text that you were sent.", field="text")


def optional_text(value: object, field: str, limit: int) -> str | None:
    """None for a blank."""
    if value is None:
        return None
    if not isinstance(value, str):
        raise InputError(f"The {field} must be text.", field=field)
    if len(value) > limit:
        raise LimitError(f"The {field} is over {limit:,} characters. Shorten it.", field=field)
    return value.strip() or None


def serial(value: object) -> str | None:
    return optional_text(value, "serial", 2 * limits.SERIAL_CHARACTERS)  # room for line breaks


def progress(value: object) -> None:
    if value is not None and not callable(value):
        raise InputError("Give progress as a function that takes a stego.Progress.", field="progress")


def paired(model: Model, method: str | None) -> Model:
    if method not in (None, model.method):
        raise InputError(f"The model {model.name} is for the {model.method} method, not {method}.", field="model")
    return model


def optional_count(value: object, field: str, limit: int) -> int | None:
    if value is not None and (type(value) is not int or not 1 <= value <= limit):
        raise LimitError(f"Give {field} as a whole number from 1 to {limit}.", field=field)
    return value


def method(value: object) -> None:
    if value not in (None, *DEFAULTS):
        raise InputError(f"There is no method {value!r}. Use {', '.join(DEFAULTS)}.", field="method")


def pool(value: object) -> None:
    if value is not None and not (
        isinstance(value, Mapping)
        and all(isinstance(k, str) and isinstance(v, int | float) and math.isfinite(v) for k, v in value.items())
    ):
        raise InputError("A pool maps each start string to its priority.", field="pool")


def suit(model: Model, options: Options, size: int) -> None:
    """An option that the method would ignore is refused, so that nobody relies on it."""
    for name in (field.name for field in dataclasses.fields(options)):
        if (
            name != "device"
            and name not in model.keywords
            and all(getattr(options, name) is not v for v in (None, False))
        ):
            raise InputError(f"The {model.method} method has no option '{name}'. Leave it out.", field=name)
    optional_count(options.bits, "bits", model.most_bits)
    fits(model.method, model.secret_limit, size)
    if options.opening:
        model.check_start(options.opening)


def fits(method: str, limit: int, size: int) -> None:
    if size > limit:
        message = f"The {method} method hides {limit:,} bytes at most, and this secret has {size:,}. Use CLLS for it."
        raise LimitError(message, field="secret")
