"""The arithmetic coder of docs/format-models.md."""

import itertools

import numpy as np

EMPTY = (0, 0, 1)


def share(table, symbol):
    low = int(sum(table[:symbol]))
    return low, low + int(table[symbol]), int(sum(table))


def is_empty(share):
    return share[0] == share[1]


def papers_table(table, bits):
    ranked = sorted(np.flatnonzero(table), key=lambda symbol: -table[symbol])
    kept = ranked[: 2 ** min(bits, len(ranked).bit_length() - 1)]
    return [int(symbol in kept) for symbol in range(len(table))]


def narrowed(span, low, high, whole):
    unit = span // whole
    return unit * low, (span if high == whole else unit * high) - unit * low


def interval(shares):
    """(point, span, size), up to the first empty share."""
    point, span, size = 0, 2**56, 7
    for each in itertools.takewhile(lambda each: not is_empty(each), shares):
        below, span = narrowed(span, *each)
        point += below
        while span < 2**48:
            point, span, size = point * 256, span * 256, size + 1
    return point, span, size


class Reader:
    """From bytes to symbols."""

    def __init__(self, data):
        self.data = itertools.chain(data, itertools.repeat(0))
        self.value, self.span = int.from_bytes(bytes(itertools.islice(self.data, 7))), 2**56

    def read(self, table):
        sums = np.cumsum(table)
        whole = int(sums[-1])
        symbol = int(sums.searchsorted(min(self.value // (self.span // whole), whole - 1), "right"))
        below, self.span = narrowed(self.span, int(sums[symbol] - table[symbol]), int(sums[symbol]), whole)
        self.value -= below
        while self.span < 2**48:
            self.value, self.span = self.value * 256 + next(self.data), self.span * 256
        return symbol


def xor(first, second):
    return bytes(a ^ b for a, b in zip(first, second, strict=False))
