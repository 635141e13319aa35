"""Pieces of a corpus: the beginnings of its sentences, and passages as long as covers."""

import bisect
import itertools
import random
from collections.abc import Iterable, Iterator, Sequence

from stego.corpus.prose import plain_words
from stego.corpus.reading import Paragraph
from stego.formats.v1.text import PAUSES, TERMINATORS, spell
from stego.methods.decency import is_indecent

TOLERANCE = 0.08  # between a passage's length and a cover's


def sentence_starts(paragraph: Sequence[str]) -> Iterator[int]:
    """Where a sentence begins with a word, outside any quotation."""
    quoted, fresh = False, True
    for at, word in enumerate(paragraph):
        if word[0].isalnum():
            if fresh and not quoted and (not word[0].islower() or paragraph[0].islower()):
                yield at
            fresh = False
        quoted ^= word == '"'
        # "Mr." and initials end no sentence.
        fresh |= word in TERMINATORS and not (at and paragraph[at - 1].istitle() and len(paragraph[at - 1]) <= 3)


def openings(paragraphs: Iterable[Sequence[str]], count: int) -> Iterator[str]:
    """The first `count` words of each sentence that goes on after them."""
    for paragraph in paragraphs:
        for at in sentence_starts(paragraph):
            *first, _ = parts = spell(paragraph[at : at + 3 * count + 1]).split(" ", count)
            text = " ".join(first)
            shouts = any(word.isupper() and len(word.rstrip(PAUSES)) > 1 for word in first)
            if len(parts) > count and not (shouts or set(text) & set('"!?') or is_indecent(text)):
                yield text


def human_passages(paragraphs: Sequence[Paragraph], lengths: Sequence[int], seed: int = 0) -> list[str]:
    """Runs of whole sentences, in the corpus's order, one near each length while they last. None overlap.

    They are cleaned as training text is, so that a classifier cannot win on a dash or a digit.
    """
    sentences: list[str | None] = []
    for words in filter(None, map(plain_words, paragraphs)):
        cuts = sorted({0, *sentence_starts(words), len(words)})
        sentences += [spell(words[start:end]) for start, end in itertools.pairwise(cuts)]
    firsts = [at for at, sentence in enumerate(sentences) if sentence and sentence[0].isalpha()]
    random.Random(seed).shuffle(firsts)
    waiting, passages = sorted(lengths), {}
    for first in firsts:
        text = ""
        for last in range(first, len(sentences)):
            if not waiting or sentences[last] is None or len(text) > waiting[-1]:
                break
            text = f"{text} {sentences[last]}".lstrip()
            nearest = bisect.bisect_left(waiting, (1 - TOLERANCE) * len(text))
            if nearest < len(waiting) and waiting[nearest] <= (1 + TOLERANCE) * len(text):
                longest = bisect.bisect_right(waiting, (1 + TOLERANCE) * len(text)) - 1
                del waiting[min(bisect.bisect_left(waiting, len(text)), longest)]
                sentences[first : last + 1] = [None] * (last + 1 - first)
                passages[first] = text
                break
    return [passages[first] for first in sorted(passages)]
