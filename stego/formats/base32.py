"""Crockford's base 32, for what people copy by hand. O is read as 0, and I and L as 1."""

import base64

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
SIGN = "[0-9A-TV-Z]"  # a pattern for what can be read

_STANDARD = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_WRITTEN = str.maketrans(_STANDARD, ALPHABET)
_READ = str.maketrans(ALPHABET + "OIL", _STANDARD + "ABB")


def encode(data: bytes) -> str:
    return base64.b32encode(data).decode().rstrip("=").translate(_WRITTEN)


def decode(signs: str) -> bytes:
    """The bits after the last whole byte are dropped."""
    return base64.b32decode(signs.translate(_READ) + "A" * (-len(signs) % 8))[: 5 * len(signs) // 8]
