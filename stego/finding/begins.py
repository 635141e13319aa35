"""Where within a sentence a cover may begin. A label or a greeting may stand before it, with no stop between."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from stego.finding.layouts import Layout
from stego.formats.v2 import text
from stego.formats.v2.text import WORD, Sentence

MOST_WORDS = 32  # before a cover's first
_SETS_OFF = re.compile(r"""[]:`>*_|\n]|(?:^|\s)["'(-]""")


def inside(layout: Layout, sentence: Sentence) -> Iterator[tuple[int, float]]:
    """The offset and the doubt of each word after the sentence's first."""
    # A cover's first sentence is no longer than any other, however much stands before it.
    start = max(sentence.start, sentence.end - text.LONGEST_SENTENCE)
    words = islice(
        WORD.finditer(layout.simple, start, sentence.end), None if start > sentence.start else MOST_WORDS + 1
    )
    for before, word in pairwise(words):
        gap, is_capital = layout.simple[before.end() : word.start()][:40], word[0][0].isupper()
        if _SETS_OFF.search(gap):
            doubt = (0.5 if is_capital else 1.5) + 2.0 * (gap == "\n")
        elif (
            "," in gap
            or before[0][-1].isdigit()
            or (len(before[0]) > 1 and before[0].isupper() and not word[0].isupper())
        ):
            doubt = 2.5 if is_capital else 4.0
        else:
            doubt = 3.5 if is_capital else 6.0
        yield word.start(), doubt


def in_label(layout: Layout, paragraph: int) -> Iterator[tuple[int, float]]:
    """The same for a paragraph's label, which may be the cover's own first words after all."""
    start, sentences = layout.paragraphs[paragraph].start, layout.sentences[paragraph]
    label = text.sentence_at(layout.simple, start, sentences[0].start) if sentences else None
    if label:
        yield label.start, 0.6
        yield from ((offset, 1.0 + doubt) for offset, doubt in inside(layout, label))
