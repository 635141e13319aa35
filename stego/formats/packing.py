"""The forms of a secret (packed by a language model, deflated, or as it is), and the header that says which."""

import contextlib
import re
import zlib
from collections.abc import Callable
from enum import IntEnum

from stego.errors import RevealError

RAW_DEFLATE = -15  # no header and no checksum
LONGEST_SECRET = 32 * 1024  # bytes
LONGEST_NAME = 255  # bytes
LONGEST_BODY = LONGEST_SECRET + LONGEST_NAME + 2
LONGEST_HEADER = 3


class Kind(IntEnum):
    """How a body is packed. The low bit says whether the secret was bytes rather than text."""

    TEXT_MODELLED = 0
    BYTES_MODELLED = 1
    TEXT_DEFLATED = 2
    BYTES_DEFLATED = 3
    TEXT_RAW = 4
    BYTES_RAW = 5
    TEXT_LISTED = 6  # only in format 2: packed by word lists
    NAMED = 7  # only in format 2: the name's length, the name, another kind, and its body


# From a body and the most bytes that it may give, to UTF-8. None if the text does not end in time.
Decompressor = Callable[[bytes, int], bytes | None]


class NamedFile(bytes):
    """A secret that is a file, with its name. A sender chose that name, so it is never a path to write to."""

    name: str

    def __new__(cls, data: bytes, name: str) -> "NamedFile":
        file = super().__new__(cls, data)
        file.name = name
        return file

    def __getnewargs__(self) -> tuple[bytes, str]:  # type: ignore[override]
        return bytes(self), self.name


def is_file_name(name: str) -> bool:
    """Whether it is the name of a file, and nothing more."""
    is_plain = name.strip(". ") and not re.search(r"[/\\\x00-\x1f\x7f\ud800-\udfff]", name)
    return bool(is_plain) and len(name.encode()) <= LONGEST_NAME


def to_bytes(secret: str | bytes) -> bytes:
    # A lone surrogate is a legal part of a str, and has to come back too.
    return secret.encode("utf-8", "surrogatepass") if isinstance(secret, str) else secret


def header(kind: Kind, length: int) -> bytes:
    """One byte for an everyday message, because each byte costs several characters of cover."""
    if kind is Kind.TEXT_MODELLED and length < 1 << 7:
        return bytes([length])
    if length < 1 << 11:
        return (0b10 << 14 | kind << 11 | length).to_bytes(2)
    return (0b11 << 22 | kind << 19 | length).to_bytes(3)


def parse_header(start: bytes) -> tuple[int, Kind, int] | None:
    """From a header's bytes and any that follow: its size, the kind, and the body's length. None if it is invalid."""
    start = start.ljust(LONGEST_HEADER, b"\0")
    if start[0] < 0x80:
        return 1, Kind.TEXT_MODELLED, start[0]
    size = 2 if start[0] < 0xC0 else 3
    kind = start[0] >> 3 & 7
    length = int.from_bytes(start[:size]) % (1 << (8 * size - 5))
    return (size, Kind(kind), length) if length <= LONGEST_BODY else None


def unpack(kind: Kind, body: bytes, decompress: Decompressor) -> str | bytes:
    """The body is authentic, but its sender may be hostile, so what it may grow to is bounded."""
    data: bytes | None = body if kind in (Kind.TEXT_RAW, Kind.BYTES_RAW) else None
    with contextlib.suppress(zlib.error, UnicodeDecodeError):
        if kind in (Kind.TEXT_MODELLED, Kind.BYTES_MODELLED, Kind.TEXT_LISTED):
            data = decompress(body, LONGEST_SECRET)
        elif kind in (Kind.TEXT_DEFLATED, Kind.BYTES_DEFLATED):
            inflater = zlib.decompressobj(RAW_DEFLATE)
            inflated = inflater.decompress(body, LONGEST_SECRET + 1)
            data = inflated if inflater.eof else None
        if data and len(data) <= LONGEST_SECRET:
            return data if kind & 1 else data.decode("utf-8", "surrogatepass")
    raise no_valid_secret()


def no_valid_secret() -> RevealError:
    message = "The key is right, but what the text holds is no valid secret. Ask for it to be hidden again."
    return RevealError(message, field="text", code="invalid_secret")
