"""Writing and reading STBS sentences. Each is one walk from rest to rest, so there is no context to keep."""

from collections.abc import Iterator, Sequence

import numpy as np

from stego.formats import coder
from stego.formats.v1.text import spell
from stego.formats.v2.text import LONGEST_SENTENCE, PAUSES, STOPS
from stego.methods.base import Coding, Engine, Lane, Scored, Written
from stego.methods.stbs.coding import Coders
from stego.methods.stbs.markov import LONGEST_MINIMUM, NONE, REST, Chain
from stego.methods.stbs.wording import Wording
from stego.randomness import rng

# A person's next word is often one that the chain lacks, so each step that it has counts for this much evidence.
STEP_EVIDENCE = 1.0
# For each bit by which a sentence is less likely than the chain's usual one of its length.
SURPRISE_WEIGHT = 0.1


class StbsEngine(Engine):
    fresh = None

    def __init__(self, chain: Chain, wording: Wording, coders: Coders, starts: Sequence[str], rate: float) -> None:
        """`rate` is the chain's usual bits for a character."""
        self._chain, self._wording, self._coders, self._starts, self._rate = chain, wording, coders, starts, rate

    def write(self, lanes: Sequence[Lane], coding: Coding) -> list[Written | None]:
        return [self._write(lane, coding) for lane in lanes]

    def read(self, context: None, spelling: str, codings: Sequence[Coding]) -> Scored:
        symbols = self._symbols(spelling)
        path = self._chain.trace(REST, symbols)
        if len(path) < len(symbols) - 1 or len(spelling) > LONGEST_SENTENCE:
            return Scored({}, 0.0, None)
        human_bits = coder.information(self._coders.shares(REST, path, Coding())) + STEP_EVIDENCE * len(path)
        no_stop = np.zeros((len(symbols) - len(path), 3), np.int64)
        shares = {coding: np.vstack((self._coders.shares(REST, path, coding), no_stop)) for coding in codings}
        return Scored.of(shares, human_bits, None)

    def likeliest_sentences(self, start: str) -> Iterator[str]:
        if start:
            yield self._spelling(np.array(self._chain.best_way(self.state_after(start), LONGEST_MINIMUM)))
            return
        for symbol in self._wording.symbols(rng.sample(self._starts, len(self._starts))):
            if (branch := self._chain.branch(REST, symbol)) != NONE:
                rest = self._chain.best_way(self._chain.after(branch), LONGEST_MINIMUM)
                yield self._spelling(np.array([branch, *rest]))

    def state_after(self, start: str) -> int:
        """Only the last two words or marks of a start have to be in the diagram."""
        before, last = self._symbols(". " + start)[-2:].tolist()
        return self._chain.enter(before, last)

    def _write(self, lane: Lane, coding: Coding) -> Written | None:
        state = self.state_after(lane.start) if lane.start else REST
        path = self._coders.walk(state, lane.stream, coding.bits)
        if not len(path):
            return None
        spelling, shares = self._spelling(path), self._coders.shares(state, path, coding)
        surprise = coder.information(shares) - self._rate * len(spelling)
        return Written(spelling, shares, None, SURPRISE_WEIGHT * surprise)

    def _spelling(self, path: np.ndarray) -> str:
        return spell(self._wording.words[symbol] for symbol in self._chain.diagram.symbols[path].tolist())

    def _symbols(self, spelling: str) -> np.ndarray:
        spaced = self._wording.fold(spelling)
        for mark in PAUSES + STOPS:
            spaced = spaced.replace(mark, f" {mark}")
        return self._wording.symbols(spaced.split())
