"""Mending format 1, which has no sentences to try one at a time: the paste with one strange word replaced."""

from collections.abc import Iterator
from itertools import islice

from stego.finding import slips
from stego.finding.layouts import Layout
from stego.formats.v1.text import WORD

LONGEST_PASTE = 5_000  # characters
MOST_STRANGERS = 4  # words, from the paste's middle outwards, since names and greetings stand at its ends
MOST_NEAR_WORDS = 4


def respellings(layout: Layout, knows: slips.Knows) -> Iterator[tuple[Layout, float]]:
    """Each with its doubt."""
    if len(layout.text) > LONGEST_PASTE:
        return
    strangers = [word for word in WORD.finditer(layout.text) if not knows(word[0].casefold())]
    strangers.sort(key=lambda word: abs(2 * word.start() - len(layout.text)))
    choices = ((word, slips.near_words(word[0], knows)) for word in strangers)
    for number, (word, near) in enumerate(islice((choice for choice in choices if choice[1]), MOST_STRANGERS)):
        distinct = {spelling.casefold(): spelling for spelling, _ in reversed(near)}
        likeliest = [spelling for spelling, _ in near if distinct[spelling.casefold()] == spelling]
        for rank, spelling in enumerate(likeliest[:MOST_NEAR_WORDS]):
            yield layout.with_word(word.start(), word.end(), spelling), (number + rank) / 2
