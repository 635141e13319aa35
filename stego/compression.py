"""The shortest of three forms of a secret: as a language model packs it, deflated, or as it is."""

import contextlib
import zlib
from enum import IntEnum
from typing import Protocol

from stego import limits
from stego.errors import RevealError
from stego.progress import Reporter

RAW_DEFLATE = -15  # no header and no checksum


class Kind(IntEnum):
    """How a body is packed. The low bit says whether the secret was bytes rather than text."""

    TEXT_MODELLED = 0
    BYTES_MODELLED = 1
    TEXT_DEFLATED = 2
    BYTES_DEFLATED = 3
    TEXT_RAW = 4
    BYTES_RAW = 5


class Compressor(Protocol):
    id: str  # of the model behind it

    def compress(self, data: bytes, report: Reporter) -> bytes | None:
        """Pack valid UTF-8, or decline."""

    def decompress(self, body: bytes, limit: int, report: Reporter) -> bytes | None:
        """None if the body does not end within `limit` bytes."""


def to_bytes(secret: str | bytes) -> bytes:
    # A lone surrogate is a legal part of a str, and has to come back too.
    return secret.encode("utf-8", "surrogatepass") if isinstance(secret, str) else secret


def pack(secret: str | bytes, compressor: Compressor, report: Reporter) -> tuple[Kind, bytes]:
    data = to_bytes(secret)
    forms = {}
    with contextlib.suppress(UnicodeDecodeError):  # a language model would only waste time on binary data
        data.decode()
        if (modelled := compressor.compress(data, report)) is not None:
            forms[Kind.TEXT_MODELLED] = modelled
    forms |= {Kind.TEXT_RAW: data, Kind.TEXT_DEFLATED: zlib.compress(data, 9, RAW_DEFLATE)}
    kind = min(forms, key=lambda kind: len(forms[kind]))
    return Kind(kind + isinstance(secret, bytes)), forms[kind]


def unpack(kind: Kind, body: bytes, compressor: Compressor, report: Reporter) -> str | bytes:
    """The body is authentic, but its sender may be hostile, so what it may grow to is bounded."""
    data: bytes | None = body
    with contextlib.suppress(zlib.error, UnicodeDecodeError):
        if kind in (Kind.TEXT_MODELLED, Kind.BYTES_MODELLED):
            data = compressor.decompress(body, limits.SECRET_BYTES, report)
        elif kind in (Kind.TEXT_DEFLATED, Kind.BYTES_DEFLATED):
            inflater = zlib.decompressobj(RAW_DEFLATE)
            inflated = inflater.decompress(body, limits.SECRET_BYTES + 1)
            data = inflated if inflater.eof else None
        if data and len(data) <= limits.SECRET_BYTES:
            return data if kind & 1 else data.decode("utf-8", "surrogatepass")
    raise RevealError(
        "The passphrase is right, but what the text holds is no valid secret. Ask for it to be hidden again."
    )
