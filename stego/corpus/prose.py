"""A corpus's paragraphs, reduced to what a cover may hold: words, one mark after a word, and quotes that close."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from unicodedata import ucd_3_2_0

from stego.formats.v1.text import PAUSES, TERMINATORS
from stego.formats.v2.text import LISTED_WORD, simplified

ENGLISH_WORDS = {"the", "and", "you", "it", "that", "of", "to", "with", "is", "was", "i", "my"}
ENGLISH_SHARE = 0.06  # of words and marks. In English those make up about a fifth

_EDITORIAL = re.compile(r"\[[^][]*\]|[_*]")
_OPENING_SINGLE = re.compile(r"(?<![^\s(-])['`](?=\w)")
_CLOSING_SINGLE = re.compile(r"(?<=[.,;:!?-])'")
_ASIDE = re.compile(r"[()-]")  # dashes and brackets become commas
_UNSPOKEN = re.compile(r"[\d@#$%&/\\=+<>|{}£€]")


def plain_words(sentences: list[str]) -> list[str]:
    """Words and marks in the corpus's own case. Nothing for a heading. Sentences with digits or symbols go."""
    text = _EDITORIAL.sub("", " ".join(sentence for sentence in sentences if _is_spoken(sentence)))
    text = simplified(text)
    if _is_in_capitals(text) or not re.search(r"[.!?:-]\W*$", text[-20:]):
        return []
    if '"' not in text and _CLOSING_SINGLE.search(text):
        text = _CLOSING_SINGLE.sub('"', _OPENING_SINGLE.sub('"', text))
    gaps, words = LISTED_WORD.split(text), LISTED_WORD.findall(text)
    if not words:
        return []
    quoted = '"' in gaps[0]
    out = ['"'] * quoted
    for word, gap in zip(words[:-1], gaps[1:], strict=False):
        out.append(word)
        if gap == " ":
            continue
        out += _mark(gap)
        quotes = gap.count('"')
        if quoted and quotes:
            out.append('"')
            quoted, quotes = False, quotes - 1
        # An opening quote touches its word, unless the corpus has spaces around every mark.
        if not quoted and quotes and (gap.rstrip("'").endswith('"') or gap.startswith(" ")):
            out.append('"')
            quoted = True
    return [*out, words[-1], next((mark for mark in gaps[-1] if mark in TERMINATORS), "."), *['"'] * quoted]


def is_english(paragraphs: Iterable[Sequence[str]]) -> bool:
    """From `plain_words`. A corpus with a good part in English counts."""
    counts = Counter(word.lower() for paragraph in paragraphs for word in paragraph)
    return sum(counts[word] for word in ENGLISH_WORDS) >= ENGLISH_SHARE * counts.total()


def _is_spoken(sentence: str) -> bool:
    """A letter that format 2's Unicode lacks would split its word in two."""
    signs = () if sentence.isascii() else set(sentence)
    return not _UNSPOKEN.search(sentence) and not any(s.isalpha() and ucd_3_2_0.category(s) == "Cn" for s in signs)


def _is_in_capitals(text: str) -> bool:
    """One Latin acronym is enough for `isupper`, in a script that has no case."""
    return text.isupper() and 2 * sum(map(str.isupper, text)) > sum(map(str.isalpha, text))


def _mark(gap: str) -> list[str]:
    found = [mark for mark in gap if mark in TERMINATORS] or [mark for mark in gap if mark in PAUSES]
    return found[:1] or ([","] if _ASIDE.search(gap) else [])
