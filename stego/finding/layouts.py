"""A paste as paragraphs. Line breaks are ambiguous, so there may be several ways to lay it out."""

import bisect
import math
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from stego.finding.unwrapping.line import WIDEST_WRAP, Line
from stego.formats.v1.text import WORD
from stego.formats.v2 import text
from stego.formats.v2.prompts import MESSAGE_CHARACTERS
from stego.formats.v2.text import Sentence

MOST_SENTENCES = 30_000  # that are looked at for a cover's start; the longest cover has fewer
FEW_PARAGRAPHS = 8
FEW_PARTS_BITS = 4.0  # of chance, below which a paste is short: about 20 paragraphs
SHORTEST_CUT_MESSAGE = 50  # characters
LABEL_ROOM = 30  # characters of a name or a signature that may have been added to a part
_LAST_WORD = re.compile(rf"({WORD.pattern})(-?)$")
_LABEL = re.compile(r"[^.!?]{0,60}(?:[:>\]]|\d:\d\d(?: [AP]M)?)\s")
_FINISHED = re.compile(r"[.!?]\W*$")


class Paragraph(NamedTuple):
    start: int
    end: int
    speaker: str
    quoted: bool

    @property
    def author(self) -> tuple[str, bool]:
        return self.speaker, self.quoted


class Layout:
    mended: tuple[tuple[str, str], ...] = ()  # words that differ from the paste's: as received, and as here

    def __init__(self, paragraphs: list[list[Line]]) -> None:
        texts = ["\n".join(" ".join(text.tidy(line.text).split()) for line in lines) for lines in paragraphs]
        self.text = "\n".join(texts)
        self._starts = list(accumulate((len(part) + 1 for part in texts), initial=0))
        self.paragraphs = [
            Paragraph(start, after - 1, lines[0].speaker, lines[0].quoted)
            for (start, after), lines in zip(pairwise(self._starts), paragraphs, strict=True)
        ]
        # The more paragraphs there are, the more evidence one of them shows by chance.
        self.chance_bits = 3 * math.log2(max(1, len(self.paragraphs) / FEW_PARAGRAPHS))
        self.is_long = self.chance_bits >= FEW_PARTS_BITS
        self._sentences: dict[int, Sentence | None] = {}

    @cached_property
    def simple(self) -> str:
        return text.simplified(self.text)

    @cached_property
    def sentences(self) -> list[list[Sentence]]:
        """By paragraph, from the end of its label on."""
        found: list[list[Sentence]] = [[] for _ in self.paragraphs]
        room = MOST_SENTENCES
        for index in range(len(self.paragraphs)):
            offset = self.after_label(index) if room else 0
            while room and (sentence := self.sentence_at(offset, index)):
                found[index].append(sentence)
                offset, room = sentence.end, room - 1
        return found

    def with_word(self, start: int, end: int, word: str) -> "Layout":
        """A copy with this word in place of the text between two offsets."""
        changed = self.paragraph_at(start)
        texts = [self.text[paragraph.start : paragraph.end] for paragraph in self.paragraphs]
        texts[changed] = (
            self.text[self.paragraphs[changed].start : start] + word + self.text[end : self.paragraphs[changed].end]
        )
        layout = Layout(
            [
                [Line(line, old.speaker, old.quoted) for line in new.split("\n")]
                for new, old in zip(texts, self.paragraphs, strict=True)
            ]
        )
        layout.mended = ((self.text[start:end], word),)
        return layout

    def after_label(self, paragraph: int) -> int:
        """The offset after an "Ana:" or a "10:15" that leads the paragraph, or else its start."""
        start, end, *_ = self.paragraphs[paragraph]
        label = _LABEL.match(self.simple, start, end)
        return label.end() if label else start

    def sentence_at(self, offset: int, paragraph: int) -> Sentence | None:
        """The first from this offset on, within its paragraph."""
        if offset not in self._sentences:
            self._sentences[offset] = text.sentence_at(self.simple, offset, self.paragraphs[paragraph].end)
        return self._sentences[offset]

    def may_be_parts(self, first: int, second: int) -> bool:
        """Whether a writer could have cut one text into these paragraphs. It fills each part as far as it can."""
        length, next_length = (self.paragraphs[at].end - self.paragraphs[at].start for at in (first, second))
        sentence = self.sentence_at(self.paragraphs[second].start, second)
        is_full = sentence is not None and length + len(sentence.spelling) + LABEL_ROOM >= next_length
        return is_full or length >= MESSAGE_CHARACTERS

    def by_author(self, paragraph: int, first: int, end: int) -> list[int]:
        """The other paragraphs from `first` up to `end` that have this one's author."""
        author, among = self.paragraphs[paragraph].author, range(max(0, first), min(len(self.paragraphs), end))
        return [index for index in among if index != paragraph and self.paragraphs[index].author == author]

    def later_by_author(self, paragraph: int) -> list[int]:
        """Among the next few."""
        return self.by_author(paragraph, paragraph + 1, paragraph + FEW_PARAGRAPHS)

    def places(self, paragraph: int) -> tuple[int, int]:
        """Of its start and its end."""
        start, end, *_ = self.paragraphs[paragraph]
        return self.place(start), self.place(end)

    def paragraph_at(self, offset: int) -> int:
        return min(bisect.bisect_right(self._starts, offset), len(self.paragraphs)) - 1

    def place(self, offset: int) -> int:
        """An offset in terms that all layouts share. They differ only in white space and hyphens."""
        return offset - bisect.bisect_left(self._gaps, offset)

    @cached_property
    def _gaps(self) -> list[int]:
        return [gap.start() for gap in re.finditer("[ \n-]", self.text)]


def width(lines: list[Line]) -> int:
    """The length of line that the median character is on."""
    lengths = sorted(len(line.text) for line in lines) or [0]
    return lengths[bisect.bisect_left(list(accumulate(lengths)), sum(lengths) / 2)]


def by_fullness(lines: list[Line]) -> Layout:
    """A line that had room for the next word was ended on purpose."""
    # A quotation is often wrapped where the reply above it is not.
    widths = {quoted: width([line for line in lines if line.quoted == quoted]) for quoted in (False, True)}
    # Some programs put a blank after every line, and then it marks no paragraph.
    open_ended = (a for a, b in pairwise(lines) if not b.text.strip("> ") and a.text.rstrip()[-1:].isalnum())
    double_spaced = sum(len(line.text) > 0.7 * widths[line.quoted] for line in open_ended) > 1

    def breaks(previous: Line, line: str, after_blank: bool) -> bool:
        above, full = previous.text, widths[previous.quoted]
        if after_blank and not double_spaced:
            return True
        if full > WIDEST_WRAP and (_FINISHED.search(above[-20:]) or not line.lstrip()[:1].islower()):
            return True
        filled = (len(above) + len(line.split(None, 1)[0])) / max(1, full)
        return filled < (0.4 if above.rstrip()[-1:].isalnum() else 0.65)

    return Layout(list(_grouped(lines, breaks)))


def is_cut_into_messages(lines: list[Line]) -> bool:
    """Whether someone's long message stops in mid-sentence, and their next goes on from there."""
    return any(
        line.opens_message
        and line.speaker == above.speaker
        and len(above.text) >= SHORTEST_CUT_MESSAGE
        and not _FINISHED.search(above.text[-20:])
        and line.text.lstrip()[:1].islower()
        for above, line in pairwise(line for line in lines if line.text.strip())
    )


def by_line(lines: list[Line]) -> Layout:
    """As in a chat without names, where a message need not end in a stop."""
    return Layout(list(_grouped(lines, lambda above, line, after_blank: True)))


def by_stops(lines: list[Line]) -> Layout:
    """As if no line break within a sentence meant anything, not even between two messages of one person."""
    speakers = [None, *(line.speaker for line in lines)]
    lines = [line._replace(opens_message=line.speaker != before) for line, before in zip(lines, speakers, strict=False)]
    return Layout(list(_grouped(lines, lambda above, line, after_blank: bool(_FINISHED.search(above.text[-20:])))))


def _grouped(lines: list[Line], breaks: Callable[[Line, str, bool], bool]) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    after_blank = opens = False
    for line in lines:
        opens |= line.opens_message
        if not line.text.strip("> \t"):
            after_blank = True
            continue
        if paragraph and (
            opens or line.quoted != paragraph[-1].quoted or breaks(paragraph[-1], line.text, after_blank)
        ):
            yield paragraph
            paragraph = []
        paragraph.append(line)
        after_blank = opens = False
    yield paragraph or [Line("")]


def unfolded(lines: list[Line]) -> list[Line]:
    """As if a terminal had cut the lines at a fixed column, whatever stood there."""
    full = width(lines)
    if 3 * sum(len(line.text) == full for line in lines) * full < sum(len(line.text) for line in lines):
        return lines  # lines that were broken between words are seldom the same length
    lines = [line for line in lines if line.text]
    return _joined(lines, [line.text if len(line.text) == full else None for line in lines], str)


def mended(lines: list[Line], knows: Callable[[str], bool]) -> list[Line]:
    """As if words had been hyphenated, or broken for being longer than a line. `knows` takes a folded word."""
    longest = max((len(line.text) for line in lines), default=0)

    def unbroken(line: str, following: str) -> str | None:
        is_full, line = len(line) == longest, text.tidy(line)
        if not (is_full or line.rstrip().endswith("-")):
            return None
        left, right = _LAST_WORD.search(line.rstrip()[-60:]), WORD.match(text.tidy(following[:60]).lstrip())
        if not (left and right):
            return None
        first, hyphen, second = left[1].casefold(), left[2], right[0].casefold()
        stands = knows(f"{first}-{second}") if hyphen else knows(first) and knows(second)
        return line.rstrip().removesuffix("-") if not stands and knows(first + second) else None

    heads = [unbroken(line.text, following.text) for line, following in pairwise([*lines, Line("")])]
    return _joined(lines, heads, str.lstrip) if any(heads) else lines


def _joined(lines: list[Line], heads: list[str | None], trim: Callable[[str], str]) -> list[Line]:
    """A line with a head is replaced by that, and the next line goes straight on from it."""
    out: list[Line] = []
    pieces: list[str] = []
    for index, (line, head) in enumerate(zip(lines, heads, strict=True)):
        piece = line.text if head is None else head
        pieces.append(trim(piece) if pieces else piece)
        if head is None or index == len(lines) - 1:
            out.append(lines[index + 1 - len(pieces)]._replace(text="".join(pieces)))
            pieces = []
    return out
