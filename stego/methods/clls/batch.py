"""Candidates that grow together, a character at a time, from one payload."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from stego.formats import coder
from stego.methods.clls import grammar
from stego.methods.clls.step import CHANCE_BITS, Lane
from stego.randomness import chance
from stego.results import Candidate


class BackEnd(Protocol):
    def steps(self, lanes: int) -> int: ...

    def writer(self, lanes: np.ndarray, stream: coder.Stream, bits: int) -> Callable[[np.ndarray], np.ndarray]: ...

    def reader(self) -> Callable[[np.ndarray], np.ndarray]: ...


class Batch:
    def __init__(
        self,
        back_end: BackEnd,
        alphabet: grammar.Alphabet,
        prefixes: Sequence[str],
        stream: coder.Stream,
        bits: int = 0,
        apart: bool = False,
    ) -> None:
        """Each prefix is canonical text that ends in a space. `apart` gives each lane random bits of its own."""
        self._alphabet, self._goal = alphabet, stream.goal
        self._steps = back_end.steps(len(prefixes))
        self._skips = np.array([len(prefix) for prefix in prefixes])
        given = [alphabet.inputs(alphabet.encode(prefix)) for prefix in prefixes]
        self._given = np.full((len(prefixes), self._skips.max() + self._steps), grammar.NONE)
        self._given[np.arange(self._given.shape[1]) < self._skips[:, None]] = np.concatenate(given)
        first = (grammar.BREAK, 0, coder.FULL_SPAN, stream.head, coder.HEAD_BYTES, 0, 0, 0, 0)
        lanes = np.tile(first, (len(prefixes), 1))
        self.lanes = Lane(*lanes.T)  # views, which the back end keeps up to date
        self.lanes.state[:] = [grammar.state_after(prefix) for prefix in prefixes]
        if apart:
            self.lanes.value[:] = [chance.randrange(coder.FULL_SPAN) for _ in prefixes]
        self._write = back_end.writer(lanes, stream, bits)
        self._symbols: list[np.ndarray] = []
        self._chances: list[np.ndarray] = []
        self.characters = 0

    def grow(self) -> None:
        at = min(self.characters, self._given.shape[1] - self._steps)
        trace = Lane(*np.moveaxis(self._write(self._given[:, at : at + self._steps].copy()), 2, 0))
        self._symbols.append((trace.fed % len(self._alphabet.characters)).astype(np.uint8))
        self._chances.append(trace.chance.astype(np.float32))
        self.characters += self._steps

    def fraction(self) -> float:
        """How much of the payload the leader has written."""
        return float(8 * (self.lanes.position.max() - coder.HEAD_BYTES) / self._goal)

    def text(self, lane: int, last: int | None = None) -> str:
        """The text so far, or about its last so many characters."""
        skipped = max(0, (int(self.lanes.length[lane]) - last) // self._steps) if last else 0
        symbols = np.concatenate([part[lane] for part in self._symbols[skipped:]])
        return self._alphabet.decode(symbols[: self.lanes.length[lane] - skipped * self._steps])

    def candidates(self, quorum: int) -> tuple[Candidate, ...]:
        """As they stood when the quorum had finished, so that the size of a step decides nothing."""
        complete = self.lanes.complete > 0
        cut = np.sort(self.lanes.length[complete])[quorum - 1]
        finished, lengths = complete & (self.lanes.length <= cut), np.minimum(self.lanes.length, cut)
        at = np.arange(self.characters)
        written = (at >= self._skips[:, None]) & (at < lengths[:, None])
        bits = ((CHANCE_BITS - np.log2(np.hstack(self._chances))) * written).sum(1)
        words = ((np.hstack(self._symbols) == grammar.SPACE) & written).sum(1) + 1
        return tuple(map(Candidate, lengths.tolist(), np.exp2(bits / words).tolist(), finished.tolist()))
