"""Ranking what a sentence may have been. The model only proposes: a mend counts if the tag then verifies."""

import math

from stego.finding import slips
from stego.finding.effort import Budget
from stego.finding.slips import Mend
from stego.finding.v2.tree import Step, Tree
from stego.formats.v2.text import LONGEST_SENTENCE, folded_words

MOST_SLIPS = 2  # in one cover
MOST_MENDS = 12  # that are tried for one sentence
WORD_SECONDS = 0.0015  # to list what one word may have been
SLIP_BITS = 6.0  # what undoing a real slip usually saves, beyond the bits of the slip itself
BITS_PER_DOUBT = 2.0


class Mender:
    def __init__(self, tree: Tree, budget: Budget) -> None:
        self._tree, self._budget = tree, budget
        self._ranked: dict[tuple[Step, str], list[tuple[Mend, float]]] = {}

    def _is_mendable(self, spelling: str) -> bool:
        """A sentence with many strange words is the sender's own."""
        strangers = sum(not self._tree.model.knows(word) for word in folded_words(spelling))
        return strangers <= MOST_SLIPS and len(spelling) <= LONGEST_SENTENCE

    def mends(self, before: Step, spelling: str, fits: bool) -> list[tuple[Mend, float]]:
        """The likeliest, each with its doubt."""
        if (before, spelling) not in self._ranked:
            self._ranked[before, spelling] = self._rank(before, spelling, fits)
        return self._ranked[before, spelling]

    def _rank(self, before: Step, spelling: str, fits: bool) -> list[tuple[Mend, float]]:
        model = self._tree.model
        if self._budget.is_spent or not self._is_mendable(spelling):
            return []
        mends = slips.mends(spelling, model.knows)
        if not model.reads_case:
            folded = {mend.spelling.casefold(): mend for mend in reversed(mends)}
            mends = [mend for key, mend in folded.items() if key != spelling.casefold()]
        gains, characters = self._tree.engine.gains(before.context, spelling, [mend.spelling for mend in mends])
        self._budget.spend(characters + WORD_SECONDS * spelling.count(" ") * model.search_characters)
        odds = ((mend, gain - mend.bits) for mend, gain in zip(mends, gains, strict=True) if gain > -math.inf)
        ranked = sorted(odds, key=lambda pair: -pair[1])
        # A sentence that does not fit has a slip for certain, if it is the model's at all.
        usual = SLIP_BITS if fits or not ranked else ranked[0][1]
        return [(mend, max(0.0, usual - gain) / BITS_PER_DOUBT) for mend, gain in ranked[:MOST_MENDS]]
