"""Checks on what a caller passes, made before any work."""

from stego import limits
from stego.errors import InputError, LimitError
from stego.formats.packing import NamedFile, is_file_name, to_bytes
from stego.methods import METHODS, MethodInfo


def secret(value: object) -> str | bytes:
    if isinstance(value, bytearray | memoryview):
        value = bytes(value)
    if not isinstance(value, str | bytes):
        raise InputError("The secret must be text or bytes.", field="secret")
    if isinstance(value, NamedFile) and not (isinstance(value.name, str) and is_file_name(value.name)):
        raise InputError("A file's name has 255 bytes at most, and no slash or control character.", field="secret")
    if not value:
        raise InputError("The secret is empty. Give a message or a file to hide.", field="secret", code="empty")
    if len(value) > limits.SECRET_BYTES or len(to_bytes(value)) > limits.SECRET_BYTES:
        raise LimitError(f"The secret is over {limits.SECRET_BYTES // 1024} KiB. Shorten or split it.", field="secret")
    return value


def payload(value: object) -> bytes:
    from stego.formats.v2.envelope import LARGEST, SMALLEST

    if not isinstance(value, bytes) or not SMALLEST <= len(value) <= LARGEST:
        raise InputError(f"A payload is {SMALLEST} to {LARGEST:,} bytes of a sealed secret.", field="payload")
    return value


def paste(value: object) -> None:
    if not isinstance(value, str):
        raise InputError("The cover text must be a str. stego.decode_text reads a file's bytes.", field="text")
    if len(value) > limits.PASTE_BYTES or len(to_bytes(value)) > limits.PASTE_BYTES:
        raise paste_too_long()
    if not value.strip():
        raise InputError("The cover text is empty. Paste the text that you were sent.", field="text", code="empty")


def paste_too_long() -> LimitError:
    return LimitError(f"The text is over {limits.PASTE_BYTES // 10**6} MB. Paste the cover alone.", field="text")


def optional_text(value: object, field: str, limit: int) -> str | None:
    """None for a blank."""
    name = "message to reply to" if field == "reply_to" else field
    if value is None:
        return None
    if not isinstance(value, str):
        raise InputError(f"The {name} must be text.", field=field)
    if len(value) > limit:
        raise LimitError(f"The {name} is over {limit:,} characters. Shorten it.", field=field)
    return value.strip() or None


def optional_count(value: object, field: str, most: int, least: int = 1) -> int | None:
    if value is not None and (type(value) is not int or not least <= value <= most):
        raise LimitError(f"Give {field} as a whole number from {least} to {most:,}.", field=field)
    return value


def serials(value: object) -> list[bytes]:
    """All that the typed serial may mean. A malformed one is refused here, before any search."""
    from stego.formats import serials

    typed = optional_text(value, "serial", 2 * limits.SERIAL_CHARACTERS)  # room for line breaks
    return serials.parse(typed) if typed else []


def progress(value: object) -> None:
    if value is not None and not callable(value):
        raise InputError("Give progress as a function that takes a stego.Progress.", field="progress")


def method(value: object) -> MethodInfo | None:
    if value not in (None, *METHODS):
        raise InputError(f"There is no method {value!r}. Use {', '.join(METHODS)}.", field="method")
    return METHODS[value] if isinstance(value, str) else None
