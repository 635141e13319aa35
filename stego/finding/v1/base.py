"""Finding covers in format 1. Each method reads one unbroken run of tokens, so only its start has to be guessed."""

import heapq
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from stego.finding import begins
from stego.finding.agenda import Later, Reading, Task
from stego.finding.diagnosis import Finding
from stego.finding.layouts import Layout
from stego.finding.paste import Paste
from stego.formats import packing
from stego.formats.v1 import envelope
from stego.formats.v1.text import TOKEN, fold, tokens
from stego.methods.base import Model
from stego.progress import Reporter

MOST_BEGINS = 100
MENDED_BEGINS = 3
CLOSELY_READ_PARAGRAPHS = 300  # in later ones a cover is looked for only at the start of a sentence
SHORTEST_COVER = 60  # characters
LONGEST_TOKEN = 400
FAMILIAR_TOKENS = 3
FAMILIAR_BONUS = 3.0


@dataclass(kw_only=True)
class KeyedReading(Reading):
    """Format 1 cannot be read to its end without the key."""

    needs_passphrase = True
    # Gives the secret or None, and on success sets the spans.
    open: Callable[["KeyedReading", envelope.MessageKeys], str | bytes | None]


class Begin:
    """A place where a cover may begin, and the tokens from there on."""

    def __init__(self, layout: Layout, offset: int, doubt: float, is_familiar: bool) -> None:
        self.layout, self.offset, self.doubt, self.is_familiar = layout, offset, doubt, is_familiar
        self._matches = TOKEN.finditer(layout.text, offset)
        self._tokens: list[str] = []
        self._ends = [offset]

    def tokens(self, count: int) -> list[str]:
        while len(self._tokens) < count and (match := next(self._matches, None)):
            self._tokens.append(self.layout.text[match.start() : min(match.end(), match.start() + LONGEST_TOKEN)])
            self._ends.append(match.end())
        return self._tokens[:count]

    def end_of(self, count: int) -> int:
        """The offset after so many tokens."""
        return self._ends[len(self.tokens(count))]

    def doubt_for(self, rank: int) -> float:
        """That the payload follows the model's first, second or third word count."""
        return self.doubt + 0.6 * rank - FAMILIAR_BONUS * (self.is_familiar and rank == 0)


class Clues(NamedTuple):
    """What the receiver gave beside the text and the key."""

    serials: list[bytes]
    topic: str | None
    device: str


class Search(ABC):
    """One model's search of one paste."""

    def __init__(
        self, paste: Paste, layouts: list[tuple[Layout, float]], model: Model, clues: Clues, report: Reporter
    ) -> None:
        # Paragraphs hardly matter here, so of the layouts with one text only the likeliest is kept.
        self.layouts = list({layout.text: (layout, doubt) for layout, doubt in reversed(layouts)}.values())
        self.layouts.sort(key=lambda pair: pair[1])
        self.paste, self.model, self.clues, self._report = paste, model, clues, report
        self.budget = paste.effort.budget(model.search_characters, seconds=1.0)

    @abstractmethod
    def start(self) -> Task: ...

    @abstractmethod
    def diagnose(self) -> Finding | None:
        """After every guess has failed: what can be said of the paste. None if it is nothing like a cover."""

    def is_spent(self, begin: Begin) -> bool:
        """Whether it lies within a cover that has opened, or just before one."""
        return any(self.paste.is_claimed(begin.layout, begin.offset + ahead) for ahead in (0, SHORTEST_COVER))

    def charge(self, characters: int) -> None:
        self._report("Reading the text")
        self.budget.spend(characters)

    def guesses(self, begins: list[Begin], counts: list[int], guess: Callable[[Begin, int, float], Task]) -> Task:
        """Puts each begin on the agenda, with each number of words after which a payload may start."""

        def affordable(begin: Begin, count: int, doubt: float) -> Task:
            if not self.budget.is_spent and not self.paste.is_claimed(begin.layout, begin.offset):
                yield from guess(begin, count, doubt)

        for begin in begins:
            for rank, count in enumerate(counts):
                yield Later(begin.doubt_for(rank), affordable(begin, count, begin.doubt_for(rank)))

    def offer(
        self, begin: Begin, payload: envelope.Payload, decompress: packing.Decompressor, used: Callable[[int], int]
    ) -> Task:
        """For a text that holds its own salt. `used` gives the tokens that a number of symbols end within."""

        def open_with(reading: KeyedReading, keys: envelope.MessageKeys) -> str | bytes | None:
            content = envelope.unseal(keys, payload.after_salt, f"{self.model.id} {self.model.id}".encode())
            if content is None:
                return None
            reading.spans = [(begin.offset, sentence_end(begin.layout, begin.end_of(used(payload.symbols_used()))))]
            return packing.unpack(*content, decompress)

        head = payload.read(envelope.SMALLEST)
        if len(head) == envelope.SMALLEST and not self.paste.is_claimed(begin.layout, begin.offset):
            yield KeyedReading(
                self.model, begin.layout, head[: envelope.SALT_BYTES], mended=begin.layout.mended, open=open_with
            )

    def likeliest_begins(self) -> list[Begin]:
        familiar = _opening_keys(self.model.starts)
        found = (
            (doubt + more, _opening_key(layout.text[offset : offset + 80]) in familiar, offset, layout)
            for layout, doubt in self.layouts
            for offset, more in _places(layout)
        )
        best = heapq.nsmallest(
            MENDED_BEGINS if self.layouts[0][0].mended else MOST_BEGINS,
            found,
            key=lambda place: place[0] - FAMILIAR_BONUS * place[1],
        )
        return [Begin(layout, offset, doubt, is_familiar) for doubt, is_familiar, offset, layout in best]


def sentence_end(layout: Layout, offset: int) -> int:
    """A cover runs on from the end of its payload to the end of that sentence."""
    sentence = layout.sentence_at(offset - 1, layout.paragraph_at(offset - 1))
    return sentence.end if sentence and layout.text[offset - 1] not in '.!?"' else offset


def _places(layout: Layout) -> Iterator[tuple[int, float]]:
    """Covers come early in a paragraph, and leave enough of it to be one."""
    for index, (paragraph, sentences) in enumerate(zip(layout.paragraphs, layout.sentences, strict=True)):
        for number, sentence in enumerate(sentences):
            doubt = 0.75 + (1.25 + math.log2(number) if number else 0.0)
            places = [(sentence.start, 0.0), *(() if number else begins.in_label(layout, index))]
            if number < 2 and index < CLOSELY_READ_PARAGRAPHS:
                places += begins.inside(layout, sentence)
            for offset, more in places:
                yield offset, doubt + more + 2.0 * (paragraph.end - offset < SHORTEST_COVER)


def _opening_key(text: str) -> str:
    return fold(" ".join(tokens(text)[:FAMILIAR_TOKENS]))


@lru_cache(maxsize=8)
def _opening_keys(starts: tuple[str, ...]) -> frozenset[str]:
    """Most covers open with one of their model's start strings."""
    return frozenset(map(_opening_key, starts))
