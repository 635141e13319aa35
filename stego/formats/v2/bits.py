"""How a payload is dealt out to sentences.

The coder starts afresh at each sentence, which carries the bits that its whole interval agrees on. The first few are
its *variant*. A public hash of the variant and of the place in the payload whitens the rest, so each variant gives
another sentence for the same bits. That is why any sentence can be swapped without touching those before it.
"""

import hashlib
from typing import NamedTuple

import numpy as np

from stego.formats import coder

STREAM_BYTES = 128  # no sentence carries more
SERIAL_BYTES = 10  # of the payload, which an STBS serial takes from the text


class Bits(NamedTuple):
    value: int = 0
    length: int = 0

    def __add__(self, other: "Bits") -> "Bits":  # type: ignore[override]
        return Bits(self.value << other.length | other.value, self.length + other.length)

    def whole_bytes(self) -> bytes:
        return (self.value >> self.length % 8).to_bytes(self.length // 8)


def bits_at(data: bytes, position: int, length: int) -> Bits:
    """Up to `length` bits of the data, from bit `position` on."""
    length = max(0, min(length, 8 * len(data) - position))
    piece = data[position // 8 : (position + length + 7) // 8]
    return Bits(int.from_bytes(piece) >> -(position + length) % 8 & ((1 << length) - 1), length)


class Whitening(NamedTuple):
    variant_bits: int
    serial: bytes = b""  # so that each serial assigns bits to the branches of a diagram in its own way

    def stream(self, padded: bytes, position: int, variant: int) -> bytes:
        """What steers a sentence. `padded` is the payload, and then STREAM_BYTES random ones."""
        room = 8 * STREAM_BYTES - self.variant_bits
        wanted = bits_at(padded, position, room)
        hidden = (wanted.value << room - wanted.length) ^ self._mask(variant, position, room)
        return (variant << room | hidden).to_bytes(STREAM_BYTES)

    def carried(self, agreed: Bits, position: int) -> Bits:
        """The payload's bits in a sentence that begins at this position."""
        length = agreed.length - self.variant_bits
        if length <= 0:
            return Bits()
        variant, hidden = divmod(agreed.value, 1 << length)
        return Bits(hidden ^ self._mask(variant, position, length), length)

    def _mask(self, variant: int, position: int, length: int) -> int:
        seed = b"stego 2 whitening" + bytes([variant]) + position.to_bytes(4) + self.serial
        return int.from_bytes(hashlib.shake_128(seed).digest(STREAM_BYTES)) >> 8 * STREAM_BYTES - length


def agreed(shares: np.ndarray) -> Bits:
    """What a sentence with these shares says of the stream that wrote it."""
    value, length = coder.agreed_bits(shares)
    excess = max(0, length - 8 * STREAM_BYTES)
    return Bits(value >> excess, length - excess)
