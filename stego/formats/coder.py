"""The arithmetic coder. It sees integer frequency tables, with totals up to 2^32, and nothing of any model.

Choosing turns bytes into symbols: it hides a payload, and it decompresses. Encoding turns symbols back into bytes: it
reveals, and it compresses. A symbol is given to the encoder as its share of the table: (low, high, whole).
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from stego.backends.ops import Ints, clamp, kernel, peak, pick, ranks, running, select, shared, total
from stego.randomness import chance

HEAD_BYTES = 7
FULL_SPAN = 1 << (8 * HEAD_BYTES)
PADDING_BYTES = 1024  # more than any ending draws
SAFE_BITS = 64  # read this far past a byte, and no carry will reach it


class Stream(NamedTuple):
    """Bytes to choose symbols by."""

    head: int  # the first HEAD_BYTES
    windows: np.ndarray  # for each position, the four bytes from there on
    goal: int  # bits after which the symbols chosen determine the payload


def _stream(data: bytes, goal: int) -> Stream:
    padded = data + bytes(HEAD_BYTES + 4)
    windows = np.ndarray(len(padded) - 3, ">u4", padded, strides=(1,)).astype(np.int64)
    return Stream(int.from_bytes(padded[:HEAD_BYTES]), windows, goal)


def payload_stream(payload: bytes) -> Stream:
    """The payload, then random bits. Any fixed padding would be a mark that needs no passphrase to test."""
    padding = chance.randbytes(PADDING_BYTES)
    # The interval must shrink to less than the distance to the nearest other payload, which the first run sets.
    lead = f"{int.from_bytes(padding[:8]):064b}"
    run = len(lead) - len(lead.lstrip(lead[0]))
    return _stream(payload + padding, 8 * len(payload) + run + 1)


def compressed_stream(data: bytes) -> Stream:
    return _stream(data, 8 * len(data))


@shared
def likeliest(frequencies: Ints, bits: Ints) -> Ints:
    """The papers' coder as a table: 1 for each of the 2^bits likeliest symbols, or fewer bits where few are allowed."""
    allowed = total(frequencies > 0)
    room = 1 + (allowed >= 2) * 1 + (allowed >= 4) * 2 + (allowed >= 8) * 4 + (allowed >= 16) * 8
    return (ranks(frequencies) < clamp(room, 1, 1 << bits)) * 1


@shared
def _narrow(span: Ints, low: Ints, high: Ints, whole: Ints) -> tuple[Ints, Ints, Ints]:
    """What lies below a symbol's share, the share scaled back up to 49 bits or more, and the bits it was scaled by."""
    unit = span // whole
    below = unit * low
    # The last symbol takes what the division left over, so that every bit pattern chooses some symbol.
    span = select(high == whole, span, unit * high) - below
    shift = 8 * (span < 1 << 48) + 8 * (span < 1 << 40) + 8 * (span < 1 << 32) + 8 * (span < 1 << 24)
    return below, span << shift, shift


@shared
def choose(frequencies: Ints, span: Ints, value: Ints, position: Ints, windows: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """The symbol that the stream points at, and the next state. The first is (FULL_SPAN, head, HEAD_BYTES)."""
    ends = running(frequencies)
    whole = peak(ends)
    symbol = total(ends <= clamp(value // (span // whole), 0, whole - 1))
    high = pick(ends, symbol)
    below, span, shift = _narrow(span, high - pick(frequencies, symbol), high, whole)
    fresh = windows[clamp(position, 0, len(windows) - 1)] >> (32 - shift)
    return symbol, span, ((value - below) << shift) | fresh, position + (shift >> 3)


@shared
def delivered(span: Ints, position: Ints, goal: Ints) -> Ints:
    """Whether the symbols so far carry the whole payload, whatever follows them."""
    return span <= 1 << clamp(8 * position - goal, 0, 8 * HEAD_BYTES)


@shared
def share(frequencies: Ints, symbol: Ints) -> tuple[Ints, Ints, Ints]:
    """(low, high, whole). Where low equals high the table does not allow the symbol."""
    low = frequencies[:symbol].sum()
    return low, low + frequencies[symbol], low + frequencies[symbol:].sum()


@kernel
def _choose(
    frequencies: np.ndarray, span: int, value: int, position: int, stream: Stream
) -> tuple[int, int, int, int, bool]:
    symbol, span, value, position = choose(frequencies, span, value, position, stream.windows)
    return symbol, span, value, position, delivered(span, position, stream.goal)


class Chooser:
    """`choose` for a loop that runs in Python."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._state = [FULL_SPAN, stream.head, HEAD_BYTES]
        self.delivered = False

    def choose(self, frequencies: np.ndarray) -> int:
        span, value, position = self._state
        symbol, *self._state, self.delivered = _choose(frequencies, span, value, position, self._stream)
        return symbol

    @property
    def fraction(self) -> float:
        """Roughly how much of the payload is out."""
        return min(1.0, 8 * (self._state[2] - HEAD_BYTES) / max(1, self._stream.goal))


@kernel
def _encode(shares: np.ndarray) -> tuple[np.ndarray, int]:
    """The interval that the shares narrow down to: its low end, and its width in units of that number's last byte."""
    digits = np.zeros(4 * len(shares) + HEAD_BYTES, np.uint8)
    span, end = FULL_SPAN, HEAD_BYTES
    for low, high, whole in shares:
        carry, span, shift = _narrow(span, low, high, whole)
        at = end - 1
        while carry:
            carry += digits[at]
            digits[at] = carry & 255
            carry >>= 8
            at -= 1
        end += shift >> 3
    return digits[:end], span


def compress(shares: np.ndarray) -> bytes:
    """The shortest bytes whose `compressed_stream` chooses these symbols. shares: int64 [symbols, 3]."""
    digits, span = _encode(shares)
    low = int.from_bytes(digits.tobytes())
    rounded = (-(-low >> bits) << bits for bits in range(8 * HEAD_BYTES, -1, -8))
    return next(point for point in rounded if point < low + span).to_bytes(len(digits)).rstrip(b"\0")


def information(shares: np.ndarray) -> float:
    """Bits in the symbols. For figures and for deciding how far to read: no byte depends on this float."""
    return float(np.log2(shares[:, 2] / (shares[:, 1] - shares[:, 0])).sum())


class Reader:
    """The payload of a text, from batches of shares that are computed only when they are needed.

    Reading ends at the first symbol that its table does not allow.
    """

    def __init__(self, batches: Iterable[np.ndarray]) -> None:
        self._batches = iter(batches)
        self._shares = [np.empty((0, 3), np.int64)]
        self._bits = 0.0
        self.symbols = 0  # how many have fitted so far

    def read(self, count: int) -> bytes:
        """The first `count` bytes, or as many as the text holds."""
        while self._bits < 8 * count + SAFE_BITS and (batch := next(self._batches, None)) is not None:
            misfits = np.flatnonzero(batch[:, 0] == batch[:, 1])
            if len(misfits):
                batch, self._batches = batch[: misfits[0]], iter(())
            self._shares.append(batch)
            self._bits += information(batch)
            self.symbols += len(batch)
        digits, span = _encode(np.concatenate(self._shares))
        settled = (8 * len(digits) - (span - 1).bit_length()) // 8
        return digits[: min(count, settled)].tobytes()
