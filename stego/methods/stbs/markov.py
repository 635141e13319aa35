"""A Markov chain as a state diagram: numbered states, and branches that each emit a symbol. It knows nothing of text.

State 0 lies between two sequences. A state's branches are stored together, in the order of their symbols.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from stego.backends.ops import kernel, shared
from stego.store.file import ModelFile, invalid

REST = 0
NONE = -1
MOST_SYMBOLS = MOST_COUNT = 65_535  # so a state's counts total less than the coder's 2^32
LONGEST_SEQUENCE = 100  # and so no state is further than this from rest
LONGEST_MINIMUM = 6  # that `Chain.best_way` can be asked for


class StateDiagram(NamedTuple):
    firsts: np.ndarray  # [states + 1] each state's first branch
    symbols: np.ndarray  # [branches]
    counts: np.ndarray  # [branches]
    targets: np.ndarray  # [branches] the state that each leads to
    entries: np.ndarray  # [symbols] the state after a symbol of which nothing else is known, or NONE


@shared
def _branch(diagram: StateDiagram, state: int, symbol: int) -> int:
    first, end = diagram.firsts[state], diagram.firsts[state + 1]
    while first < end:
        middle = (first + end) // 2
        if diagram.symbols[middle] == symbol:
            return middle
        if diagram.symbols[middle] < symbol:
            first = middle + 1
        else:
            end = middle
    return NONE


@shared
def _enter(diagram: StateDiagram, before: int, last: int) -> int:
    if last == NONE:
        return NONE
    if before != NONE and diagram.entries[before] != NONE:
        branch = _branch(diagram, diagram.entries[before], last)
        if branch != NONE:
            return diagram.targets[branch]
    return diagram.entries[last]


@kernel
def _trace(diagram: StateDiagram, state: int, symbols: np.ndarray) -> np.ndarray:
    path = np.empty(len(symbols), np.int64)
    for step, symbol in enumerate(symbols):
        path[step] = _branch(diagram, state, symbol)
        if path[step] == NONE:
            return path[:step]
        state = diagram.targets[path[step]]
    return path


@kernel
def _runs(diagram: StateDiagram, symbols: np.ndarray, shortest: int) -> list[tuple[int, int]]:
    found = []
    start = 1
    while start < len(symbols):
        state, stop = _enter(diagram, symbols[start - 2] if start > 1 else NONE, symbols[start - 1]), start
        while state != NONE and stop < len(symbols):
            branch = _branch(diagram, state, symbols[stop])
            if branch == NONE:
                break
            state, stop = diagram.targets[branch], stop + 1
        if stop - start >= shortest:
            found.append((start, stop))
            start = stop
        start += 1
    return found


@kernel
def _best_branches(diagram: StateDiagram, costs: np.ndarray) -> np.ndarray:
    """[k, state]: the first branch of the likeliest way to rest that has more than k branches, or NONE."""
    states = len(diagram.firsts) - 1
    best = np.full((LONGEST_MINIMUM, states), NONE, np.int32)
    remaining = np.full((LONGEST_MINIMUM, states), np.inf)
    for k in range(LONGEST_MINIMUM):
        # The first row depends on itself, and is relaxed until it settles. Each other row follows from the one before.
        for _ in range(1 if k else LONGEST_SEQUENCE):
            settled = True
            for state in range(states):
                for branch in range(diagram.firsts[state], diagram.firsts[state + 1]):
                    target = diagram.targets[branch]
                    onward = remaining[max(k - 1, 0), target] if target != REST else np.inf if k else 0.0
                    if costs[branch] + onward < remaining[k, state]:
                        best[k, state], remaining[k, state], settled = branch, costs[branch] + onward, False
            if settled:
                break
    return best


class Chain:
    """A path is an array of branches, each leaving the state that the one before it led to."""

    def __init__(self, diagram: StateDiagram) -> None:
        self.diagram = diagram
        self.below = cumulative(diagram.counts)

    @classmethod
    def read(cls, file: ModelFile, symbol_count: int) -> "Chain":
        symbols = file.tensor("symbols", np.uint16, (None,), 0, symbol_count - 1)
        firsts = file.tensor("firsts", np.int32, (None,), 0, len(symbols))
        if len(firsts) < 2 or firsts[0] != 0 or firsts[-1] != len(symbols) or (np.diff(firsts) < 1).any():
            raise invalid("tensor 'firsts'")
        ascending = symbols[1:] > symbols[:-1]
        ascending[firsts[1:-1] - 1] = True
        if not ascending.all():
            raise invalid("tensor 'symbols'")
        counts = file.tensor("counts", np.uint16, symbols.shape, 1, MOST_COUNT)
        targets = file.tensor("targets", np.int32, symbols.shape, 0, len(firsts) - 2)
        entries = file.tensor("entries", np.int32, (symbol_count,), NONE, len(firsts) - 2)
        return cls(StateDiagram(firsts, symbols, counts, targets, entries))

    def branch(self, state: int, symbol: int) -> int:
        return int(_branch(self.diagram, state, symbol))

    def enter(self, before: int, last: int) -> int:
        """The state after two symbols, wherever they stand, or NONE. Either may be NONE for an unknown one."""
        return int(_enter(self.diagram, before, last))

    def after(self, branch: int) -> int:
        return int(self.diagram.targets[branch])

    def at(self, state: int, fraction: float) -> int:
        """The branch that lies so far through a state's counts: a sample, if the fraction is random."""
        low, high = self.below[self.diagram.firsts[state : state + 2]].tolist()
        return int(self.below.searchsorted(low + int(fraction * (high - low)), "right")) - 1

    def trace(self, state: int, symbols: np.ndarray) -> np.ndarray:
        """The path that emits the symbols, as far as there is one."""
        return _trace(self.diagram, state, symbols)

    def runs(self, symbols: np.ndarray, shortest: int) -> list[tuple[int, int]]:
        """The (start, stop) of each stretch that the chain can have emitted, given the two symbols before it."""
        return _runs(self.diagram, symbols, shortest)

    def spans(self, state: int, path: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each step, the first branch that it could have taken, and the one past the last."""
        states = np.concatenate(([state], self.diagram.targets[path]))[:-1]
        return self.diagram.firsts[states], self.diagram.firsts[states + 1]

    def probabilities(self, state: int, path: np.ndarray) -> np.ndarray:
        first, end = self.spans(state, path)
        return self.diagram.counts[path] / (self.below[end] - self.below[first])

    def best_way(self, state: int, minimum: int = 1) -> list[int]:
        """The likeliest whole path to rest, of `minimum` branches or more if there is such a one.

        Taking the likeliest branch at each step would not do: from most states that goes round in a circle.
        """
        k = max((k for k in range(minimum) if self._best[k, state] != NONE), default=0)
        path: list[int] = []
        while not path or state != REST:
            path.append(int(self._best[max(k - len(path), 0), state]))
            if path[-1] == NONE or len(path) > 2 * LONGEST_SEQUENCE:
                raise invalid("diagram, in which some sentences never end")
            state = self.after(path[-1])
        return path

    @cached_property
    def _best(self) -> np.ndarray:
        firsts = self.diagram.firsts
        totals = np.repeat(np.diff(self.below[firsts]), np.diff(firsts))
        return _best_branches(self.diagram, np.log(totals / self.diagram.counts))


def cumulative(counts: np.ndarray) -> np.ndarray:
    """[branches + 1] the sum of all counts before each."""
    below = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, dtype=np.int64, out=below[1:])
    return below
