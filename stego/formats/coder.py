"""The arithmetic coder. It sees integer frequency tables, with totals up to 2^32, and nothing of any model.

Choosing turns bytes into symbols: it hides a payload, and it decompresses. Encoding turns symbols back into bytes: it
reveals, and it compresses. A symbol is given to the encoder as its share of the table: (low, high, whole).
"""

from typing import NamedTuple

import numpy as np

from stego.backends.ops import kernel

HEAD_BYTES = 7
FULL_SPAN = 1 << (8 * HEAD_BYTES)


class Stream(NamedTuple):
    """Bytes to choose symbols by, and the coder's place in them."""

    data: np.ndarray
    state: np.ndarray  # span, value and position


def stream(data: bytes) -> Stream:
    head = int.from_bytes(data[:HEAD_BYTES].ljust(HEAD_BYTES, b"\0"))
    return Stream(np.frombuffer(bytearray(data), np.uint8), np.array([FULL_SPAN, head, HEAD_BYTES]))


@kernel
def likeliest(frequencies: np.ndarray, bits: int) -> np.ndarray:
    """The papers' coder as a table: 1 for each of the 2^bits likeliest symbols, or fewer where few are allowed."""
    allowed = 0
    for frequency in frequencies:
        allowed += frequency != 0
    room = 1 << bits
    while room > allowed:
        room >>= 1
    table = np.zeros(len(frequencies), np.int64)
    for _ in range(room):
        best = -1
        for symbol, frequency in enumerate(frequencies):
            if not table[symbol] and (best < 0 or frequency > frequencies[best]):
                best = symbol
        table[best] = 1
    return table


@kernel
def _narrow(span: int, low: int, high: int, whole: int) -> tuple[int, int, int]:
    """What lies below a symbol's share, the share scaled back up to 49 bits or more, and the bytes it was scaled by."""
    unit = span // whole
    below = unit * low
    # The last symbol takes what the division left over, so that every bit pattern chooses some symbol.
    span = (span if high == whole else unit * high) - below
    shifted = 0
    while span < 1 << 48:
        span <<= 8
        shifted += 1
    return below, span, shifted


@kernel
def point(source: Stream, whole: int) -> int:
    """Where the stream points in a table with this total."""
    return min(source.state[1] // (source.state[0] // whole), whole - 1)


@kernel
def consume(source: Stream, low: int, high: int, whole: int) -> None:
    """Move past the share that the stream points into. Beyond its end a stream is zeros."""
    span, value, position = source.state
    below, span, shifted = _narrow(span, low, high, whole)
    value -= below
    for at in range(position, position + shifted):
        value = value << 8 | (source.data[at] if at < len(source.data) else 0)
    source.state[0], source.state[1], source.state[2] = span, value, position + shifted


@kernel
def choose(source: Stream, frequencies: np.ndarray) -> int:
    """The symbol that the stream points at."""
    whole = frequencies.sum()
    target = point(source, whole)
    symbol, low = 0, 0
    while low + frequencies[symbol] <= target:
        low += frequencies[symbol]
        symbol += 1
    consume(source, low, low + frequencies[symbol], whole)
    return symbol


@kernel
def share(frequencies: np.ndarray, symbol: int) -> tuple[int, int, int]:
    """(low, high, whole). Where low equals high the table does not allow the symbol."""
    low = frequencies[:symbol].sum()
    return low, low + frequencies[symbol], low + frequencies[symbol:].sum()


@kernel
def encode(shares: np.ndarray) -> tuple[np.ndarray, int]:
    """The interval that the shares narrow down to: its low end, and its width in units of that number's last byte."""
    digits = np.zeros(4 * len(shares) + HEAD_BYTES, np.uint8)
    span, end = FULL_SPAN, HEAD_BYTES
    for low, high, whole in shares:
        carry, span, shifted = _narrow(span, low, high, whole)
        at = end - 1
        while carry:
            carry += digits[at]
            digits[at] = carry & 255
            carry >>= 8
            at -= 1
        end += shifted
    return digits[:end], span


def agreed_bits(shares: np.ndarray) -> tuple[int, int]:
    """The bits that begin every stream which chooses these symbols: as a number, and how many they are."""
    digits, span = encode(shares)
    low = int.from_bytes(digits.tobytes())
    unsettled = (low ^ (low + span - 1)).bit_length()
    return low >> unsettled, 8 * len(digits) - unsettled


def compress(shares: np.ndarray) -> bytes:
    """The shortest bytes whose `stream` chooses these symbols. shares: int64 [symbols, 3]."""
    digits, span = encode(shares)
    low = int.from_bytes(digits.tobytes())
    rounded = (-(-low >> bits) << bits for bits in range(8 * HEAD_BYTES, -1, -8))
    return next(value for value in rounded if value < low + span).to_bytes(len(digits)).rstrip(b"\0")


def information(shares: np.ndarray) -> float:
    """Bits in the symbols. For figures and for deciding how far to read: no byte depends on this float."""
    return float(np.log2(shares[:, 2] / (shares[:, 1] - shares[:, 0])).sum())


def fitting(shares: np.ndarray) -> np.ndarray:
    """The shares before the first symbol that its table does not allow."""
    misfits = np.flatnonzero(shares[:, 0] == shares[:, 1])
    return shares[: misfits[0]] if len(misfits) else shares


def xor(first: bytes, second: bytes) -> bytes:
    """Exclusive or, as far as both go."""
    size = min(len(first), len(second))
    return (int.from_bytes(first[:size]) ^ int.from_bytes(second[:size])).to_bytes(size)
