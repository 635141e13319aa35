"""Where in a paste a payload may begin, and what can be said of a paste that gave none."""

import bisect
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import accumulate

from stego import limits
from stego.envelope import SMALLEST, Keys
from stego.errors import RevealError, SerialNeededError
from stego.methods.base import Guess
from stego.methods.stbs import serials
from stego.methods.stbs.coding import Coders, difference
from stego.methods.stbs.markov import NONE, Chain
from stego.methods.stbs.wording import Wording, is_word
from stego.progress import Reporter
from stego.text import canonical
from stego.text.damage import Finding, describe
from stego.text.paste import FEWEST_WORDS, Begin, Paste, Reading

MOST_SEALED = limits.SECRET_BYTES + SMALLEST
LEAD_TOKENS = 600  # more than any lead has
FIRST_LOOK_TOKENS = 2_000
MOST_RUNS = 20
RUN_OFFSETS = 8
CAUSES = "the passphrase (and the serial, which may be mistyped or belong to another text)"

Place = tuple[int, int]  # the index of a payload's first symbol, and the state before it


class Passage:
    """One reading of a paste, as the chain's symbols."""

    def __init__(self, reading: Reading, chain: Chain, wording: Wording) -> None:
        self.reading, self._chain, self._wording = reading, chain, wording
        self._words = canonical.words(reading.folded) if reading.tokens else []
        self.symbols = wording.symbols(self._words)
        self.token_indexes = [0, *accumulate(map(_token_count, self._words))]  # by symbol

    @cached_property
    def runs(self) -> list[tuple[int, int]]:
        return self._chain.runs(self.symbols, FEWEST_WORDS)

    def after_lead(self, begin: int, lost: int, lead: int) -> Place | None:
        """For a cover whose first remaining word is the token `begin`, and which has lost so many words before that."""
        # Split afresh: after "Ann - " the cover's first word looks like the end of "Ann-The".
        words = canonical.words(self.reading.folded[begin : begin + LEAD_TOKENS])
        ends = [at + 1 for at, word in enumerate(words) if is_word(word)]
        if len(ends) < lead - lost:
            return None
        words = words[: ends[lead - lost - 1]]
        index = bisect.bisect_left(self.token_indexes, begin + sum(map(_token_count, words)))
        return index, self._chain.enter(*self._wording.symbols(words[-2:]))

    def at(self, index: int, _lead: int) -> Place:
        return index, self._chain.enter(self.symbols[index - 2], self.symbols[index - 1])


def _token_count(word: str) -> int:
    return 1 + 2 * (word.count("'") + word.count("-")) if len(word) > 1 else 1


class Reader:
    def __init__(self, chain: Chain, wording: Wording, coders: Coders) -> None:
        self._chain, self._wording, self._coders = chain, wording, coders

    def guesses(self, paste: Paste, typed: str | None, report: Reporter) -> Iterator[Guess]:
        found = self._serials(paste, typed)
        if not found:
            return
        begins, passages = paste.begins(self._knows), self._passages(paste)
        for serial in found:
            for passage, locate in self._places(begins, passages):
                report("Reading the text")
                yield Guess(serial.salt, partial(self._read, serial, passage, locate))

    def has_long_run(self, paste: Paste) -> bool:
        """Human text seldom keeps to the chain for more than a few words."""
        reading = paste.readings(self._knows)[0]
        words = canonical.words(reading.folded[:FIRST_LOOK_TOKENS]) if reading.tokens else []
        return bool(self._chain.runs(self._wording.symbols(words), 2 * FEWEST_WORDS))

    def _knows(self, word: str) -> bool:
        return word in self._wording.ids

    def _serials(self, paste: Paste, typed: str | None) -> list[serials.Serial]:
        if typed:
            return serials.parse(typed)[: limits.KEY_DERIVATIONS]
        return serials.search(reading.tokens for reading in paste.readings(self._knows))[: limits.KEY_DERIVATIONS]

    def _passages(self, paste: Paste) -> dict[Reading, Passage]:
        return {reading: Passage(reading, self._chain, self._wording) for reading in paste.readings(self._knows)}

    @staticmethod
    def _places(
        begins: list[Begin], passages: dict[Reading, Passage]
    ) -> Iterator[tuple[Passage, Callable[[int], Place | None]]]:
        """Each takes the lead's length, which only the key can tell."""
        for begin in begins:
            for lost in (0, 1):
                yield passages[begin.reading], partial(passages[begin.reading].after_lead, begin.index, lost)
        # However unlikely its place, a cover's payload begins soon after the text starts to fit the chain.
        for passage in passages.values():
            for start, _ in passage.runs[:MOST_RUNS]:
                for index in range(max(2, start), start + RUN_OFFSETS):
                    yield passage, partial(passage.at, index)

    def _read(
        self, serial: serials.Serial, passage: Passage, locate: Callable[[int], Place | None], keys: Keys, count: int
    ) -> bytes:
        number = serial.number(keys)
        most = len(serial.rest) or MOST_SEALED
        place = locate(number.lead) if count <= most else None  # a wrong key asks for any amount
        if place is None or place[1] == NONE:
            return b""
        index, state = place
        data = self._coders.reader(state, passage.symbols[index:], number.bits, bool(serial.rest)).read(count)
        return number.relabel(keys, difference(data, serial.rest) if serial.rest else data)

    def diagnose(self, paste: Paste, typed: str | None) -> Finding | None:
        passage = max(self._passages(paste).values(), key=_fitting_tokens)
        if not passage.runs:
            return None
        return Finding(_fitting_tokens(passage) + 0.5, self._error(paste, passage, typed))

    def _error(self, paste: Paste, passage: Passage, typed: str | None) -> RevealError:
        if typed and (fault := serials.fault(typed)):
            return fault
        if not self._serials(paste, typed):
            advice = "Give the serial number that goes with it; it is usually sent separately."
            return SerialNeededError(f"This looks like an STBS cover. {advice}", field="serial")
        reading = passage.reading
        start, stop = (passage.token_indexes[index] for index in passage.runs[0])
        return describe(Begin(reading, start, 0.0, False), stop - start, CAUSES)


def _fitting_tokens(passage: Passage) -> int:
    """With the two symbols that lead into each run."""
    indexes = passage.token_indexes
    return sum(indexes[stop] - indexes[max(0, start - 2)] for start, stop in passage.runs)
