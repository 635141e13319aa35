"""A corpus's paragraphs, reduced to what a cover may hold: words, one mark after a word, and quotes that close."""

import re

from stego.formats.v1.text import PAUSES, TERMINATORS, WORD

_EDITORIAL = re.compile(r"\[[^][]*\]|[_*]")
_OPENING_SINGLE = re.compile(r"(?<![^\s(-])['`](?=\w)")
_CLOSING_SINGLE = re.compile(r"(?<=[.,;:!?-])'")
_ASIDE = re.compile(r"[()-]")  # dashes and brackets become commas
_UNSPOKEN = re.compile(r"[\d@#$%&/\\=+<>|{}£€]")


def plain_words(sentences: list[str]) -> list[str]:
    """Words and marks in the corpus's own case. Nothing for a heading. Sentences with digits or symbols go."""
    text = _EDITORIAL.sub("", " ".join(sentence for sentence in sentences if not _UNSPOKEN.search(sentence)))
    if text.isupper() or not re.search(r"[.!?:-]\W*$", text[-20:]):
        return []
    if '"' not in text and _CLOSING_SINGLE.search(text):
        text = _CLOSING_SINGLE.sub('"', _OPENING_SINGLE.sub('"', text))
    gaps, words = WORD.split(text), WORD.findall(text)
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


def _mark(gap: str) -> list[str]:
    found = [mark for mark in gap if mark in TERMINATORS] or [mark for mark in gap if mark in PAUSES]
    return found[:1] or ([","] if _ASIDE.search(gap) else [])
