"""What a sentence may have been before a slip of a finger, of autocorrect or of a scanner."""

import string
from collections.abc import Callable, Iterator
from typing import NamedTuple

from stego.formats.v2.text import PAUSES

LONGEST_WORD = 24  # letters; no model has a longer one
# How unlikely each kind of slip is at one place, in bits. A cover has few commas to lose, and many letters.
MARK_LOST, MARK_ADDED, CASE_CHANGED, WORD_CONFUSED, LETTER_SLIPPED, ANY_LETTER = 2.0, 5.0, 6.0, 6.0, 8.0, 11.0

_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"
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
SHORT_WORD = 4  # letters; autocorrect turns such a word into any other that is one letter away

Knows = Callable[[str], bool]  # whether a folded word exists


class Mend(NamedTuple):
    spelling: str  # of the whole sentence
    received: str  # the words that it changes
    read: str
    bits: float  # how unlikely the slip is


def mends(spelling: str, knows: Knows) -> list[Mend]:
    """Every sentence that is one slip away, and whose new words exist."""
    words, stop = spelling[:-1].split(" "), spelling[-1]
    found: dict[str, Mend] = {}
    for at in range(len(words)):
        for count, replacement, bits in _replacements(words, at, knows):
            mended = " ".join([*words[:at], replacement, *words[at + count :]]) + stop
            if mended != spelling and (mended not in found or bits < found[mended].bits):
                found[mended] = Mend(mended, " ".join(words[at : at + count]), replacement, bits)
    return sorted(found.values(), key=lambda mend: mend.bits)


def near_words(word: str, knows: Knows) -> list[tuple[str, float]]:
    """Each with the bits of its slip, the likeliest first."""
    least: dict[str, float] = {}
    for near, bits in _near(word) if len(word) <= LONGEST_WORD else ():
        least[near] = min(bits, least.get(near, bits))
    if len(word) <= SHORT_WORD and knows(word.casefold()):
        least = {near: min(bits, LETTER_SLIPPED) for near, bits in least.items()}
    found = ((near, bits) for near, bits in least.items() if near != word and _is_word(near, knows))
    return sorted(found, key=lambda pair: pair[1])


def _replacements(words: list[str], at: int, knows: Knows) -> Iterator[tuple[int, str, float]]:
    """How many words to replace, with what, and the bits of that slip."""
    word = words[at].rstrip(PAUSES)
    pause, following = words[at][len(word) :], words[at + 1] if at + 1 < len(words) else None
    yield from ((1, near + pause, bits) for near, bits in near_words(word, knows))
    if pause:
        yield 1, word + pause[1:], MARK_ADDED
    if following and pause != ",":
        yield 1, word + ",", ANY_LETTER if pause else MARK_LOST
    if len(word) <= 2 * LONGEST_WORD and not knows(word.casefold()):
        # A space was lost, or a letter typed in its place.
        halves = ((word[:cut], word[cut + gap :]) for cut in range(1, len(word)) for gap in (0, 1))
        yield from (
            (1, f"{a} {b}{pause}", LETTER_SLIPPED) for a, b in halves if _is_word(a, knows) and _is_word(b, knows)
        )
    if following and not pause and _is_word(word + following.rstrip(PAUSES), knows):
        yield 2, word + following, ANY_LETTER
    # "I" and "a" are words that one slip removes or adds.
    if following and len(word) == 1:
        yield 2, following, ANY_LETTER
    yield from ((1, f"{lost} {words[at]}", LETTER_SLIPPED) for lost in ("I", "a"))


def _near(word: str) -> Iterator[tuple[str, float]]:
    yield from ((form, CASE_CHANGED) for form in (word.lower(), word.capitalize()))
    letters = sorted({*string.ascii_lowercase, *word.lower()} - {"'"})
    for at in range(len(word) + 1):
        head, letter, tail = word[:at], word[at : at + 1], word[at + 1 :]
        is_doubled = letter.lower() == head[-1:].lower()
        yield head + tail, MARK_ADDED if letter == "'" else LETTER_SLIPPED if is_doubled else ANY_LETTER
        yield head + "'" + letter + tail, MARK_LOST
        yield head + tail[:1] + letter + tail[1:], LETTER_SLIPPED
        for other in letters:
            is_beside = letter.lower() + other in _KEYBOARD or other + letter.lower() in _KEYBOARD
            for form in {other, other if at else other.upper()}:
                yield head + form + letter + tail, LETTER_SLIPPED
                yield head + form + tail, LETTER_SLIPPED if is_beside else ANY_LETTER
        for read, written in _LOOKALIKES:
            if word.startswith(read, at):
                yield head + written + word[at + len(read) :], LETTER_SLIPPED
    if "'" not in word:  # autocorrect also takes the capital: "I'll" becomes "ill"
        yield (word[:1] + "'" + word[1:]).capitalize(), WORD_CONFUSED
    for group in _CONFUSED:
        if word.lower() in group:
            yield from ((other.capitalize() if word[0].isupper() else other, WORD_CONFUSED) for other in group)


def _is_word(word: str, knows: Knows) -> bool:
    return word[:1].isalpha() and word[-1].isalpha() and "''" not in word and knows(word.casefold())
