"""Where a cover may begin in pasted text.

Nothing marks the place, and each try may cost a key derivation, so places are ranked by doubt: about one point for
each halving of the odds. What follows a cover needs no care, because reading stops once the payload is out.
"""

import bisect
import heapq
import math
import re
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from stego.text import wrappings
from stego.text.canonical import PAUSES, TERMINATORS, TOKEN, fold, tidy

MOST_BEGINS = 100
FEWEST_WORDS = 14  # no cover is shorter
LABEL_TOKENS = 4  # as in "Here it is:"
FAMILIAR_TOKENS = 3
FAMILIAR_BONUS = 2.5
UNLIKELY = 5.0
_SETS_OFF = re.compile(r"""[]:`>*_|]|(?:^|\s)["'(-]""")  # what stands between a label and a message


@dataclass(eq=False)
class Reading:
    """The paste as tokens, under one idea of how its lines were broken."""

    tokens: list[str] = field(default_factory=list)
    breaks: list[int] = field(default_factory=list)  # the index at which each paragraph ends
    doubts: dict[int, float] = field(default_factory=dict)  # by the index of each token that starts a word

    @cached_property
    def folded(self) -> list[str]:
        return fold("\n".join(self.tokens)).split("\n")

    def paragraph_end(self, index: int) -> int:
        return self.breaks[bisect.bisect_right(self.breaks, index)]


@dataclass(frozen=True)
class Begin:
    reading: Reading
    index: int
    doubt: float
    familiar: bool  # it opens like one of the model's own start strings, which only ever moves it up the list

    @property
    def opens_paragraph(self) -> bool:
        before = bisect.bisect_right(self.reading.breaks, self.index)
        start = self.reading.breaks[before - 1] if before else 0
        return not any(at in self.reading.doubts for at in range(start, self.index))

    def doubt_after(self, rank: int) -> float:
        """The doubt that the payload begins here after the model's first, second or third word count."""
        return self.doubt + 0.6 * rank - FAMILIAR_BONUS * (self.familiar and rank == 0)


def opening_key(folded_tokens: Sequence[str]) -> str:
    """What `Paste.begins` looks up among the familiar openings."""
    return " ".join(folded_tokens[:FAMILIAR_TOKENS])


class Paste:
    def __init__(self, raw: str) -> None:
        self.raw = raw
        self.most_begins = MOST_BEGINS
        self._lines = wrappings.lines(raw)
        self._readings: dict[str, Reading] = {}
        # By each model's `known`. A model looks at a paste up to three times: a glance, its guesses, a diagnosis.
        self._begins: dict[Callable[[str], bool], list[Begin]] = {}

    def readings(self, known: Callable[[str], bool]) -> list[Reading]:
        """The plain reading, then any other that the line breaks allow. `known` says which folded words exist."""
        found: dict[str, Reading] = {}
        for lines in (self._lines, wrappings.unfolded(self._lines), wrappings.mended(self._lines, known)):
            text = " ".join(" ".join(lines).split())
            if text not in self._readings:
                self._readings[text] = _read(lines)
            found[text] = self._readings[text]
        return list(found.values())

    def begins(self, known: Callable[[str], bool], familiar: Container[str] = ()) -> list[Begin]:
        """The likeliest places for a cover's first word, best first."""

        def places() -> Iterator[Begin]:
            for reading, penalty in _weighed(self.readings(known), known):
                for index, doubt in reading.doubts.items():
                    hint = opening_key(reading.folded[index : index + FAMILIAR_TOKENS]) in familiar
                    if hint or doubt < 2 * UNLIKELY:
                        yield Begin(reading, index, doubt + penalty, hint)

        if known not in self._begins:
            self._begins[known] = heapq.nsmallest(MOST_BEGINS, places(), key=lambda begin: begin.doubt_after(0))
        return self._begins[known][: self.most_begins]


def _weighed(readings: list[Reading], known: Callable[[str], bool]) -> list[tuple[Reading, float]]:
    """Each with its doubt. Breaking or joining words wrongly makes ones that do not exist."""
    if len(readings) == 1:
        return [(readings[0], 0.0)]
    strange = [sum(not known(reading.folded[index]) for index in reading.doubts) for reading in readings]
    return [
        (reading, min(UNLIKELY, 0.4 * number + 1.5 * (count - min(strange))))
        for number, (reading, count) in enumerate(zip(readings, strange, strict=True))
    ]


def placings(begins: Sequence[Begin], counts: Sequence[int]) -> list[tuple[Begin, int]]:
    """Each begin with each number of words after which a payload may start, best first."""
    pairs = sorted(
        ((begin, rank) for begin in begins for rank in range(len(counts))), key=lambda p: p[0].doubt_after(p[1])
    )
    return [(begin, counts[rank]) for begin, rank in pairs]


def _read(lines: list[str]) -> Reading:
    reading = Reading()
    lines = [tidy(line) for line in lines]
    full = wrappings.width(lines)
    # Some programs put a blank after every line, and then it marks no paragraph.
    double_spaced = (
        sum(len(a) > 0.7 * full and not b.strip("> ") and a.rstrip()[-1:].isalnum() for a, b in pairwise(lines)) > 1
    )
    paragraph: list[tuple[int, float]] = []  # its words: index and doubt
    above, blank = "", False
    for line in lines:
        found = list(TOKEN.finditer(line))
        if not found:
            blank = True
            continue
        # A line that had room for the next word was ended on purpose.
        filled = (len(above) + len(line.split(None, 1)[0])) / max(1, full)
        if filled < (0.4 if above.rstrip()[-1:].isalnum() else 0.65) or (blank and not double_spaced):
            _close(reading, paragraph)
        set_off = filled < 0.65 and not found[0][0][0].islower()
        gap, end = above[-1:] + ">" * set_off, 0
        for token in found:
            if token[0][0].isalnum():
                doubt = _doubt(reading.tokens, gap + line[end : token.start()], token[0]) - 0.5 * (end == 0)
                paragraph.append((len(reading.tokens), doubt if paragraph else 0.0))
                gap, end = "", token.end()
            reading.tokens.append(token[0])
        above, blank = line, False
    _close(reading, paragraph)
    reading.breaks.append(len(reading.tokens))  # marks may follow the last word
    return reading


def _doubt(before: list[str], gap: str, word: str) -> float:
    """That a cover begins in mid-paragraph, with this word."""
    previous = before[-1] if before else "."
    if _SETS_OFF.search(gap) or not gap.isascii():
        return 1.5 if word[0].isupper() else 2.0
    if previous in TERMINATORS + PAUSES or previous[-1].isdigit():
        return 2.5 if word[0].isupper() else 3.5
    return 3.5 if word[0].isupper() else UNLIKELY


def _close(reading: Reading, paragraph: list[tuple[int, float]]) -> None:
    """Covers come early in a paste and in a paragraph, and leave enough of it to be one."""
    if not paragraph:
        return
    lateness = 0.5 * math.log2(1 + len(reading.breaks))
    place = 0  # words since the start, a label, a date or a time
    for number, (index, doubt) in enumerate(paragraph):
        label = number < FEWEST_WORDS and ":" in reading.tokens[index : index + LABEL_TOKENS]
        too_few = len(paragraph) - number < FEWEST_WORDS
        reading.doubts[index] = doubt + lateness + math.log2(1 + place / 4) + 1.5 * label + 3.0 * too_few
        place = 0 if label or reading.tokens[index][0].isdigit() else place + 1
    reading.breaks.append(len(reading.tokens))
    paragraph.clear()
