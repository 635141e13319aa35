"""How a cover begins: a start word or an opening, continued until a reveal can tell the state from two symbols."""

from dataclasses import dataclass

import numpy as np

from stego.methods.stbs.markov import NONE, Chain
from stego.methods.stbs.serials import FEWEST_LEAD_WORDS, LEADS
from stego.methods.stbs.wording import Wording, is_word, split
from stego.randomness import chance
from stego.text import openings
from stego.text.canonical import TERMINATORS

LONGEST_LEAD = 150  # symbols after the start


@dataclass(frozen=True)
class Start:
    """A start word or an opening that a cover can begin with."""

    given: str
    words: list[str]  # and marks, folded
    before: int  # the last two symbols
    last: int
    state: int


class Leads:
    def __init__(self, chain: Chain, wording: Wording) -> None:
        self._chain, self._wording = chain, wording

    def start(self, text: str) -> Start:
        """Only its end has to be in the diagram."""
        openings.check(text)
        words = split(text)
        before, last = self._wording.symbols([TERMINATORS[0], *words][-2:]).tolist()
        if (state := self._chain.enter(before, last)) == NONE:
            raise openings.refusal(
                f"The model cannot go on from {words[-1]!r}. End with a commoner word, or a full stop."
            )
        return Start(text, words, before, last, state)

    def sampled(self, start: Start) -> tuple[list[int], int] | None:
        """A path from the start to where the payload can begin, and the number of words up to there."""
        path: list[int] = []
        state = start.state
        while not (found := self.within(start, path)) and len(path) < LONGEST_LEAD:
            path.append(self._chain.at(state, chance.random()))
            state = self._chain.after(path[-1])
        return (path, found[1]) if found else None

    def within(self, start: Start, path: list[int]) -> tuple[int, int] | None:
        """The steps and the words after which a payload can first begin on this path."""
        count, steps = sum(map(is_word, start.words)), 0
        before, last, state = start.before, start.last, start.state
        while count < FEWEST_LEAD_WORDS + LEADS:
            # Two symbols do not show that they stand within a quotation, so a payload waits for its end.
            if count >= FEWEST_LEAD_WORDS and self._is_word(last) and self._chain.enter(before, last) == state:
                return steps, count
            if steps == len(path):
                break
            before, last, state = last, int(self._chain.diagram.symbols[path[steps]]), self._chain.after(path[steps])
            count, steps = count + self._is_word(last), steps + 1
        return None

    def text(self, start: Start, path: np.ndarray) -> str:
        return openings.with_start(start.given, self._wording.prose(start.words, self._chain.diagram.symbols[path]))

    def _is_word(self, symbol: int) -> bool:
        return is_word(self._wording.words[symbol])
