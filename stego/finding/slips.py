"""What a sentence may have been before a slip of a finger, of autocorrect or of a scanner."""

import string
from collections.abc import Callable, Iterator
from typing import NamedTuple

from stego.formats.v2.text import PAUSES

LONGEST_WORD = 24  # letters; no model has a longer one
# Letters that look alike in a photo, as (read, written).
_LOOKALIKES = (
    *(("rn", "m"), ("m", "rn"), ("cl", "d"), ("d", "cl"), ("vv", "w"), ("li", "h"), ("ii", "u")),
    *(("1", "l"), ("1", "I"), ("l", "I"), ("0", "o"), ("5", "s")),
)
# Words that autocorrect swaps, and that differ by more than one letter.
_CONFUSED = (
    ("their", "there", "they're"),
    ("your", "you're"),
    ("whose", "who's"),
    ("where", "wear", "we're"),
    ("of", "have"),
    ("know", "no"),
    ("here", "hear"),
    ("right", "write"),
)


class Mend(NamedTuple):
    spelling: str  # of the whole sentence
    received: str  # the words that it changes
    read: str


def mends(spelling: str, knows: Callable[[str], bool]) -> list[Mend]:
    """Every sentence that is one slip away, and whose new words exist. `knows` takes a folded word."""
    words, stop = spelling[:-1].split(" "), spelling[-1]
    found = {}
    for at in range(len(words)):
        for count, replacement in _replacements(words, at, knows):
            mended = " ".join([*words[:at], replacement, *words[at + count :]]) + stop
            found[mended] = Mend(mended, " ".join(words[at : at + count]), replacement)
    found.pop(spelling, None)
    return list(found.values())


def near_words(word: str, knows: Callable[[str], bool]) -> list[str]:
    if len(word) > LONGEST_WORD:
        return []
    return [near for near in dict.fromkeys(_near(word)) if _is_word(near, knows) and near != word]


def _replacements(words: list[str], at: int, knows: Callable[[str], bool]) -> Iterator[tuple[int, str]]:
    """How many words to replace, and with what."""
    word = words[at].rstrip(PAUSES)
    pause, is_last = words[at][len(word) :], at + 1 == len(words)
    for near in near_words(word, knows):
        yield 1, near + pause
    if pause:
        yield 1, word + pause[1:]
    if pause != "," and not is_last:
        yield 1, word + ","
    if len(word) <= 2 * LONGEST_WORD and not knows(word.casefold()):
        # A space was lost, or a letter typed in its place.
        halves = ((word[:cut], word[cut + gap :]) for cut in range(1, len(word)) for gap in (0, 1))
        yield from ((1, f"{a} {b}{pause}") for a, b in halves if _is_word(a, knows) and _is_word(b, knows))
    if not is_last and not pause and _is_word(word + words[at + 1].rstrip(PAUSES), knows):
        yield 2, word + words[at + 1]
    if not is_last and len(word) == 1:  # "I" and "a" are words that one slip removes or adds
        yield 2, words[at + 1]
    yield from ((1, f"{lost} {words[at]}") for lost in ("I", "a"))


def _near(word: str) -> Iterator[str]:
    yield from (word.lower(), word.capitalize())
    letters = sorted({*string.ascii_lowercase, "'", *word.lower()})
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        yield from (head + letter + rest for letter in letters for rest in (tail, tail[1:]))
        yield from (head + written + tail[len(read) :] for read, written in _LOOKALIKES if tail.startswith(read))
    # The first letter of a sentence or a name was lost, mistyped or moved.
    yield from (letter.upper() + rest for letter in letters for rest in (word.lower(), word[1:]))
    yield (word[1:2] + word[:1] + word[2:]).capitalize()
    for group in _CONFUSED:
        if word.lower() in group:
            yield from (other.capitalize() if word[0].isupper() else other for other in group)


def _is_word(word: str, knows: Callable[[str], bool]) -> bool:
    return word[:1].isalpha() and word[-1].isalpha() and "''" not in word and knows(word.casefold())
