"""Best-first search. Every model, format and layout puts its guesses on one agenda, so all share one budget of keys.

*Doubt* orders them: about one point for each halving of the odds that a guess is right.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import ClassVar, NamedTuple

from stego.finding.effort import Effort
from stego.finding.layouts import Layout
from stego.finding.paste import Span
from stego.methods.base import Model

MOST_DOUBT = 12.0
MOST_DOUBT_AFTER_A_SECRET = 4.0
PROVEN_PRIORITY = 4.0
KEYED_DOUBT = -3.0  # anything below this is work that the key has vouched for
HANDICAP = 0.5
CONVINCING_BITS = 16.0  # of evidence; most covers show more within their first sentences


def shortfall(evidence: float) -> float:
    """The doubt that comes of weak evidence."""
    return max(0.0, CONVINCING_BITS - evidence) / 3


@dataclass
class Reading:
    """A stretch of the paste that may be a cover. Whoever holds the key tries it."""

    needs_passphrase: ClassVar[bool] = False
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

    def __init__(
        self, effort: Effort, has_passphrase: bool = False, sees_more: Callable[[object], bool] = lambda _: False
    ) -> None:
        """`sees_more` says whether a searcher has seen a cover that is still unopened."""
        self._sees_more = sees_more
        self._effort, self._has_passphrase = effort, has_passphrase
        self._salts: defaultdict[object, set[bytes]] = defaultdict(set)
        self._proven: set[object] = set()  # searchers that have found a secret
        self._searcher: object = None  # whose task is running

    def reward(self) -> None:
        """The last reading opened. People keep to one model, so its searcher now goes first, and others try less."""
        self._salts.clear()
        self._proven.add(self._searcher)

    def run(self, first: Task) -> Iterator[Reading]:
        """A task goes on only after its reading has been tried, so it can see what came of that."""
        order = count()
        waiting: dict[object, list[tuple[float, int, Task]]] = {None: [(0.0, next(order), first)]}
        while waiting:
            self._searcher = searcher = min(waiting, key=lambda each: self._rank(each, waiting[each][0][0]))
            doubt, _, task = heapq.heappop(waiting[searcher])
            for item in task if self._is_worth_it(searcher, doubt) else ():
                if isinstance(item, Later):
                    if item.doubt <= MOST_DOUBT:
                        queue = waiting.setdefault(item.searcher or searcher, [])
                        heapq.heappush(queue, (item.doubt, next(order), item.task))
                elif self._has_passphrase or not item.needs_passphrase:
                    if not item.model.info.has_serial:  # a paste has few serials, and each is derived once
                        self._salts[searcher].add(item.head)
                    if self._effort.affords(item.head):
                        yield item
            if not waiting[searcher]:
                del waiting[searcher]

    def _rank(self, searcher: object, doubt: float) -> float:
        in_vain = max(0, len(self._salts[searcher]) - 1)
        return doubt + HANDICAP * in_vain - PROVEN_PRIORITY * (searcher in self._proven)

    def _is_worth_it(self, searcher: object, doubt: float) -> bool:
        """Once a secret is out, the rest of the paste is likely to be plain chat."""
        if not self._proven or searcher is None or doubt < KEYED_DOUBT:
            return True
        in_vain = len(self._salts[searcher])
        if searcher in self._proven:
            return doubt + HANDICAP * in_vain <= 1.5 * MOST_DOUBT_AFTER_A_SECRET or self._sees_more(searcher)
        return max(0.0, doubt) + 3 * HANDICAP * in_vain <= MOST_DOUBT_AFTER_A_SECRET
