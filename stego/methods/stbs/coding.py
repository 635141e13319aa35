"""Bits to paths and back. Every coding is the arithmetic coder, under its own weights. Both formats use this."""

import numpy as np

from stego.backends.ops import kernel
from stego.formats import coder
from stego.methods.base import Coding
from stego.methods.stbs.markov import LONGEST_SEQUENCE, REST, Chain, StateDiagram, cumulative


@kernel
def _likeliest(diagram: StateDiagram, bits: int) -> np.ndarray:
    weights = diagram.counts.astype(np.int64)
    for state in range(len(diagram.firsts) - 1):
        branches = weights[diagram.firsts[state] : diagram.firsts[state + 1]]
        branches[:] = coder.likeliest(branches, bits)
    return weights


@kernel
def _walk(diagram: StateDiagram, below: np.ndarray, state: int, source: coder.Stream) -> np.ndarray:
    path = np.empty(LONGEST_SEQUENCE, np.int64)
    for step in range(LONGEST_SEQUENCE):
        first, end = diagram.firsts[state], diagram.firsts[state + 1]
        base, whole = below[first], below[end] - below[first]
        # A state may have thousands of branches, so the one that the stream points at is found by bisection.
        branch = first + np.searchsorted(below[first:end], base + coder.point(source, whole), "right") - 1
        coder.consume(source, below[branch] - base, below[branch + 1] - base, whole)
        path[step], state = branch, diagram.targets[branch]
        if state == REST:
            return path[: step + 1]
    return path[:0]


class Coders:
    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self._below = {0: chain.below}

    def walk(self, state: int, stream: bytes, bits: int) -> np.ndarray:
        """The path to rest that the stream chooses. It is empty if that takes too many steps."""
        return _walk(self._chain.diagram, self._cumulative(bits), state, coder.stream(stream))

    def shares(self, state: int, path: np.ndarray, coding: Coding) -> np.ndarray:
        first, end = self._chain.spans(state, path)
        if coding.optimal:  # any branch may be taken, and stands for the low bits of its place among its state's
            room = np.ones(len(path), np.int64)
            for width in range(1, coding.bits + 1):
                room[end - first >= 1 << width] = 1 << width
            label = (path - first) % room
            return np.stack((label, label + 1, room), axis=1)
        below = self._cumulative(coding.bits)
        return np.stack((below[path], below[path + 1], below[end]), axis=1) - below[first, None]

    def _cumulative(self, bits: int) -> np.ndarray:
        if bits not in self._below:
            self._below[bits] = cumulative(_likeliest(self._chain.diagram, bits))
        return self._below[bits]
