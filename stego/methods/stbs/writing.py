"""One candidate for each numbered diagram, and the best of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from stego import limits
from stego.envelope import SALT_BYTES, Keys
from stego.errors import InputError
from stego.formats import coder
from stego.methods import selection
from stego.methods.base import Draft, Options, too_long
from stego.methods.stbs.coding import Coders, difference
from stego.methods.stbs.leads import Leads, Start
from stego.methods.stbs.markov import LONGEST_MINIMUM, NONE, REST, Chain
from stego.methods.stbs.serials import Number, Serial
from stego.methods.stbs.wording import Wording
from stego.progress import Reporter
from stego.results import Candidate
from stego.store.file import invalid
from stego.text.paste import FEWEST_WORDS

OPTIMAL_BITS = 4
MOST_SYMBOLS = limits.COVER_BYTES // 3
LEAD_TRIES = 20
SHOWN_CANDIDATES = 3
SHOWN_SYMBOLS = 80


@dataclass(frozen=True)
class Walk:
    start: Start
    path: np.ndarray
    lead: int  # steps that carry no bits
    number: Number
    rest: bytes = b""  # of the serial


class Writer:
    def __init__(self, chain: Chain, wording: Wording, coders: Coders, starts: Sequence[str]) -> None:
        self._chain, self._wording, self._coders, self._starts = chain, wording, coders, starts
        self.leads = Leads(chain, wording)

    def write(self, keys: Keys, sealed: bytes, options: Options, report: Reporter) -> Draft:
        # An optimal text is already the best that its start words allow.
        asked = options.candidates or (1 if options.optimal else None)
        count = selection.candidate_count(asked, SALT_BYTES + len(sealed))
        given = (
            [options.opening] * count if options.opening else selection.draw_starts(options.pool, self._starts, count)
        )
        walks: list[Walk] = []
        candidates: list[Candidate] = []
        for diagram, text in enumerate(given):
            make = self._optimal if options.optimal else self._carrying
            walks.append(make(keys, sealed, self.leads.start(text), diagram, options.bits))
            candidates.append(self._measured(walks[-1]))
            report("Writing candidates", len(walks) / count, lambda: self._leaders(walks, candidates))
        cut = sorted(candidate.characters for candidate in candidates)[selection.quorum(count) - 1]
        candidates = [replace(candidate, shortlisted=candidate.characters <= cut) for candidate in candidates]
        winner = selection.winner(candidates)
        best = walks[winner]
        used, serial = None if options.opening else best.start.given, Serial.of(keys, best.number, best.rest)
        return Draft(self.leads.text(best.start, best.path), tuple(candidates), winner, used, str(serial))

    def _carrying(self, keys: Keys, sealed: bytes, start: Start, diagram: int, bits: int | None) -> Walk:
        lead, words = next(filter(None, (self.leads.sampled(start) for _ in range(LEAD_TRIES))), ([], 0))
        if not words:
            raise _stuck(start)
        number = Number(diagram, bits or 0, words)
        state = self._chain.after(lead[-1]) if lead else start.state
        path = self._coders.walk(state, number.relabel(keys, sealed), number.bits, MOST_SYMBOLS)
        if path is None:
            raise too_long()
        return Walk(start, np.concatenate((np.array(lead, np.int64), path)).astype(np.int32), len(lead), number)

    def _optimal(self, keys: Keys, sealed: bytes, start: Start, diagram: int, bits: int | None) -> Walk:
        """The text comes first. The serial is then whatever turns the labels of its branches into the payload."""
        bits = bits or OPTIMAL_BITS
        path, sentences = self._chain.best_way(start.state, LONGEST_MINIMUM), self._best_sentences(bits)
        for _ in range(LEAD_TRIES):
            if lead := self.leads.within(start, path):
                break
            path += next(sentences)[0]
        else:
            raise _stuck(start)
        steps, words = lead
        state = self._chain.after(path[steps - 1]) if steps else start.state
        room = self._room(state, path[steps:], bits)
        while room < 8 * len(sealed) or len(path) < steps + FEWEST_WORDS:
            sentence, more = next(sentences)
            path += sentence
            room += more
            if len(path) > MOST_SYMBOLS:
                raise too_long()
        labels = coder.Reader([self._coders.labels(state, np.array(path[steps:]), bits)]).read(len(sealed))
        number = Number(diagram, bits, words)
        rest = difference(labels, number.relabel(keys, sealed))
        return Walk(start, np.array(path, np.int32), steps, number, rest)

    def _best_sentences(self, bits: int) -> Iterator[tuple[list[int], int]]:
        """The best sentence from each of the model's start words, and the bits that it has room for, without end."""
        symbols = self._wording.symbols(selection.draw_starts(None, self._starts, len(self._starts)))
        branches = [branch for symbol in symbols if (branch := self._chain.branch(REST, symbol)) != NONE]
        if not branches:
            raise invalid("list 'starts'")
        paths = ([branch, *self._chain.best_way(self._chain.after(branch), LONGEST_MINIMUM)] for branch in branches)
        return cycle((path, self._room(REST, path, bits)) for path in paths)

    def _room(self, state: int, path: list[int], bits: int) -> int:
        return round(coder.information(self._coders.labels(state, np.array(path, np.int64), bits)))

    def _measured(self, walk: Walk) -> Candidate:
        symbols = self._chain.diagram.symbols[walk.path]
        characters = len(walk.start.given) + int(self._wording.lengths[symbols].sum())
        if characters > limits.COVER_BYTES:
            raise too_long()
        # The lead is left out, or start words with an obvious sequel would win whatever their priority.
        surprise = -np.log2(self._chain.probabilities(walk.start.state, walk.path)[walk.lead :]).sum()
        words = max(1, self._wording.counted[symbols[walk.lead :]].sum())
        return Candidate(characters, float(2 ** min(surprise / words, 1000)))

    def _leaders(self, walks: list[Walk], candidates: list[Candidate]) -> list[str]:
        best = sorted(range(len(walks)), key=lambda index: candidates[index].perplexity)[:SHOWN_CANDIDATES]
        return [self.leads.text(walks[index].start, walks[index].path[:SHOWN_SYMBOLS]) for index in best]


def _stuck(start: Start) -> InputError:
    return InputError(f"The model finds no way on from {start.words[-1]!r}. Begin otherwise.", field="opening")
