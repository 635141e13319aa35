"""Best-first search. Every model, format and layout puts its guesses on one agenda, so all share one budget of keys.

*Doubt* orders them: about one point for each halving of the odds that a guess is right.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from stego.finding.effort import Effort
from stego.finding.layouts import Layout
from stego.finding.paste import Span
from stego.methods.base import Model

MOST_DOUBT = 12.0
MOST_DOUBT_AFTER_A_SECRET = 5.0
HANDICAP = 0.5
CONVINCING_BITS = 16.0  # of evidence; most covers show more within their first sentences


def shortfall(evidence: float) -> float:
    """The doubt that comes of weak evidence."""
    return max(0.0, CONVINCING_BITS - evidence) / 2


@dataclass
class Reading:
    """A stretch of the paste that may be a cover. Whoever holds the key tries it."""

    model: Model
    layout: Layout
    head: bytes  # the first bytes, which hold the salt
    spans: list[Span] = field(default_factory=list)
    mended: tuple[tuple[str, str], ...] = ()  # words as they were received, and as they were read

    @property
    def cover(self) -> str:
        return " ".join(word for start, end in self.spans for word in self.layout.text[start:end].split())

    @property
    def place(self) -> int:
        return self.layout.place(self.spans[0][0])

    @property
    def quoted(self) -> bool:
        return self.layout.paragraphs[self.layout.paragraph_at(self.spans[0][0])].quoted


class Later(NamedTuple):
    """Work that waits until nothing less doubtful is left."""

    doubt: float
    task: "Task"
    searcher: object = None  # whose work it is, if that is not the same as the task's that made it


Task = Iterator[Reading | Later]


class Agenda:
    """Each salt that a searcher offers in vain makes its other guesses wait, so that none uses up all the keys."""

    def __init__(self, effort: Effort) -> None:
        self._effort = effort
        self._salts: defaultdict[object, set[bytes]] = defaultdict(set)
        self._has_secret = False

    def forgive(self) -> None:
        """A secret was found. The rest of the paste is now more likely to be plain chat, and is tried less hard."""
        self._salts.clear()
        self._has_secret = True

    def run(self, first: Task) -> Iterator[Reading]:
        """A task goes on only after its reading has been tried, so it can see what came of that."""
        order = count()
        waiting: dict[object, list[tuple[float, int, Task]]] = {None: [(0.0, next(order), first)]}
        while waiting:
            searcher = min(waiting, key=lambda each: waiting[each][0][0] + self._handicap(each))
            doubt, _, task = heapq.heappop(waiting[searcher])
            is_worth_it = not self._has_secret or doubt + self._handicap(searcher) <= MOST_DOUBT_AFTER_A_SECRET
            for item in task if is_worth_it else ():
                if isinstance(item, Reading):
                    self._salts[searcher].add(item.head)
                    if self._effort.affords(item.head):
                        yield item
                elif item.doubt <= MOST_DOUBT:
                    queue = waiting.setdefault(item.searcher or searcher, [])
                    heapq.heappush(queue, (item.doubt, next(order), item.task))
            if not waiting[searcher]:
                del waiting[searcher]

    def _handicap(self, searcher: object) -> float:
        return HANDICAP * (1 + 2 * self._has_secret) * max(0, len(self._salts[searcher]) - 1)
