"""Bits to paths and back, in the plain diagram. Every coder is the arithmetic one, under its own weights."""

from collections.abc import Iterator

import numpy as np

from stego.backends.ops import kernel
from stego.formats import coder
from stego.methods.stbs.markov import REST, Chain, Diagram, cumulative
from stego.text.paste import FEWEST_WORDS

LONGEST_ENDING = 60  # symbols that are left to chance once the payload is out
FIRST_BATCH = 128


@kernel
def _likeliest(diagram: Diagram, bits: int) -> np.ndarray:
    weights = diagram.counts.astype(np.int64)
    for state in range(len(diagram.firsts) - 1):
        branches = weights[diagram.firsts[state] : diagram.firsts[state + 1]]
        branches[:] = coder.likeliest(branches, bits)
    return weights


@kernel
def _walk(
    diagram: Diagram, below: np.ndarray, state: int, stream: coder.Stream, ending: int, limit: int
) -> tuple[np.ndarray, bool]:
    """A path that carries the stream's payload, and goes on towards rest for `ending` steps at most."""
    path = [np.int64(0)][:0]
    span, value, position = coder.FULL_SPAN, stream.head, coder.HEAD_BYTES
    table = np.empty(3, np.int64)
    while len(path) < limit:
        if coder.delivered(span, position, stream.goal):
            if ending == 0 or (state == REST and len(path) >= FEWEST_WORDS):
                return np.array(path), True
            ending -= 1
        first, end = diagram.firsts[state], diagram.firsts[state + 1]
        whole = below[end] - below[first]
        # A state may have thousands of branches: bisect for the one, and show the coder only it and its two sides.
        point = below[first] + min(value // (span // whole), whole - 1)
        branch = first + np.searchsorted(below[first:end], point, "right") - 1
        table[0] = below[branch] - below[first]
        table[1] = below[branch + 1] - below[branch]
        table[2] = below[end] - below[branch + 1]
        _, span, value, position = coder.choose(table, span, value, position, stream.windows)
        path.append(branch)
        state = diagram.targets[branch]
    return np.array(path), False


class Coders:
    """`bits` is 0 for branches weighted by their counts, or else the paper's b."""

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self._below = {0: chain.below}

    def _weights(self, bits: int) -> np.ndarray:
        if bits not in self._below:
            self._below[bits] = cumulative(_likeliest(self._chain.diagram, bits))
        return self._below[bits]

    def walk(self, state: int, payload: bytes, bits: int, limit: int) -> np.ndarray | None:
        """A path to rest that carries the payload. None if `limit` steps are too few."""
        chain, ending = self._chain, 0 if bits else LONGEST_ENDING
        path, done = _walk(chain.diagram, self._weights(bits), state, coder.payload_stream(payload), ending, limit)
        if not done:
            return None
        state = chain.after(path[-1])
        return path if state == REST else np.concatenate((path, chain.best_way(state)))

    def reader(self, state: int, symbols: np.ndarray, bits: int, optimal: bool) -> coder.Reader:
        return coder.Reader(self._batches(state, symbols, bits, optimal))

    def _batches(self, state: int, symbols: np.ndarray, bits: int, optimal: bool) -> Iterator[np.ndarray]:
        done, size = 0, FIRST_BATCH
        while True:
            path = self._chain.trace(state, symbols[done : done + size])
            yield self.labels(state, path, bits) if optimal else self._shares(state, path, bits)
            if len(path) < size:
                return
            state, done, size = self._chain.after(path[-1]), done + size, 2 * size

    def _shares(self, state: int, path: np.ndarray, bits: int) -> np.ndarray:
        below = self._weights(bits)
        first, end = self._chain.spans(state, path)
        return np.stack((below[path], below[path + 1], below[end]), axis=1) - below[first, None]

    def labels(self, state: int, path: np.ndarray, bits: int) -> np.ndarray:
        """Shares in optimal mode, where any branch may be taken: the low bits of its place among its state's."""
        first, end = self._chain.spans(state, path)
        room = np.ones(len(path), np.int64)
        for width in range(1, bits + 1):
            room[end - first >= 1 << width] = 1 << width
        label = (path - first) % room
        return np.stack((label, label + 1, room), axis=1)


def difference(first: bytes, second: bytes) -> bytes:
    """Exclusive or, as far as both go."""
    size = min(len(first), len(second))
    return (int.from_bytes(first[:size]) ^ int.from_bytes(second[:size])).to_bytes(size)
