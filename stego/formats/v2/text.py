"""A text is its sentences, and a sentence is its words and marks, whatever was done to its spacing and typography.

Only the characters of Unicode 3.2 are normalised or count as letters. Python keeps that version's tables for ever,
so no later release can change a key or a word.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple
from unicodedata import ucd_3_2_0

from stego.formats import typography

STOPS = ".!?"
PAUSES = ",;:"
LONGEST_SENTENCE = 400  # characters of its spelling; a longer one is cut there, and carries nothing

# How other scripts end a sentence: Armenian, Arabic, Devanagari, Myanmar, Ethiopic, Khmer and Chinese.
OTHER_STOPS = dict.fromkeys("։۔।॥။።។。", ".") | dict.fromkeys("؟፧", "?")
OTHER_MARKS = OTHER_STOPS | dict.fromkeys("،፣", ",") | dict.fromkeys("؛՝፤", ";")
# Armenian writes its question and exclamation marks inside a word, and Hebrew its signs of abbreviation.
_INSIDE_WORDS = "՚՛՜՞՟׳״"
# These patterns are for `simplified` text, in which everything beyond ASCII is part of a word.
_LETTER = "[0-9A-Za-z\x80-\U0010ffff]"
WORD = re.compile(f"{_LETTER}++(?:'{_LETTER}++)*+")
_TOKEN = re.compile(f"{WORD.pattern}|[{PAUSES}]")
# A model's word list may also hold words with hyphens, and its diagram quotes, though no cover does.
LISTED_WORD = re.compile(f"{_LETTER}++(?:['-]{_LETTER}++)*+")
_LISTED_PIECE = re.compile(f'{LISTED_WORD.pattern}|[{STOPS}{PAUSES}"]')
_STOP = re.compile(f"[{STOPS}]")


class Sentence(NamedTuple):
    spelling: str  # words with single spaces, each pause attached to the word before it, and the stop
    start: int  # of its first word in the text
    end: int
    has_stop: bool  # if not, the spelling has been given a full stop


def tidy(text: str) -> str:
    """Plain characters for typographic ones, and none that cannot be seen."""
    if typography.is_plain(text):
        return text
    text = typography.visible(text)
    newer = {character for character in set(text) if ucd_3_2_0.category(character) == "Cn"}
    if not newer:
        return typography.normalised(text)
    runs = ((is_newer, "".join(run)) for is_newer, run in groupby(text, newer.__contains__))
    return "".join(run if is_newer or run.isascii() else typography.normalised(run) for is_newer, run in runs)


def simplified(tidied: str) -> str:
    """Of the same length, with an asterisk for each character beyond ASCII that is no part of a word."""
    if tidied.isascii():
        return tidied
    signs = (sign for sign in set(tidied) if not sign.isascii() and ucd_3_2_0.category(sign)[0] not in "LMN")
    return tidied.translate({ord(sign): OTHER_MARKS.get(sign, "*") for sign in signs if sign not in _INSIDE_WORDS})


def fold(tidied: str) -> str:
    """One spelling for every letter case. "I" is the capital of "i" or of "ı", so Turkish's two letters become one."""
    folded = tidied.casefold()
    return folded if folded.isascii() else folded.replace("ı", "i").replace("i\u0307", "i")


def folding_for(words: Iterable[str]) -> Callable[[str], str]:
    """A model whose own words hold "ı" tells it from "i", and so cannot read Turkish in capitals."""
    return str.casefold if "ı" in "".join(words) else fold


def words_and_marks(text: str) -> list[str]:
    """As a model's lists have them, but for letter case."""
    return _LISTED_PIECE.findall(simplified(tidy(text)))


def sentence_at(simple: str, start: int, end: int) -> Sentence | None:
    """The first sentence of `simple[start:end]`, which is `simplified` text."""
    first = WORD.search(simple, start, end)
    if first is None:
        return None
    stop = _STOP.search(simple, first.end(), end)
    end = stop.start() if stop else end
    tokens = (token[0] for token in islice(_TOKEN.finditer(simple, first.start(), end), LONGEST_SENTENCE + 1))
    body = "".join(token if token in PAUSES else " " + token[: LONGEST_SENTENCE + 1] for token in tokens)[1:]
    spelling = body[:LONGEST_SENTENCE] + (stop[0] if stop else ".")
    return Sentence(spelling, first.start(), stop.end() if stop else end, stop is not None)


def sentences(text: str) -> Iterator[Sentence]:
    """Of any text. The places are those in `tidy(text)`."""
    simple, start = simplified(tidy(text)), 0
    while sentence := sentence_at(simple, start, len(simple)):
        yield sentence
        start = sentence.end


def folded_words(spelling: str) -> list[str]:
    """A sentence's words without their capitals and marks, as `Model.knows` takes them."""
    return [word.rstrip(PAUSES) for word in spelling[:-1].casefold().split(" ")]


def is_spelling(text: str) -> bool:
    """Whether the text is one whole sentence, which reads back as itself and is short enough to carry bits."""
    return len(text) <= LONGEST_SENTENCE and [sentence.spelling for sentence in sentences(text)] == [text]


def is_word(text: str) -> bool:
    return WORD.fullmatch(simplified(text)) is not None and tidy(text) == text
