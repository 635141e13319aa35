"""A serial is bytes in Crockford's base 32: ten of them, or more in optimal mode.

It has no check digit, because anyone could test one: every string of the right length is a serial.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from stego.errors import RevealError
from stego.formats import base32
from stego.formats.v1.text import tidy, tokens
from stego.randomness import rng

CHARACTERS = 16
GROUP = 4
SHORTEST_OPTIMAL = 32  # characters
STRAY_GROUPS = 3  # words of four letters that may stand before a serial and look like part of it
MOST_FOUND = 12

_SIGN = base32.SIGN
_GROUP = rf"\b{_SIGN}(?: ?{_SIGN}){{3}}\b"  # a serial that is longer than a line may be broken anywhere
_HYPHENATED = re.compile(rf"{_GROUP}(?: - {_GROUP}){{3,}}+")
_SPACED = re.compile(rf"(?<!- )\b{_SIGN}{{4}}(?: {_SIGN}{{4}}\b){{3,}}+")
_UNBROKEN = re.compile(rf"\b(?:{_SIGN}{{4}}){{4,}}+\b")
_DIGIT = re.compile(r"\d")


def spell(data: bytes) -> str:
    # The last group is filled with random bits, since zeros would be a mark.
    signs = base32.encode(data + rng.randbytes(3))
    return "-".join(signs[at : at + GROUP] for at in range(0, -(-8 * len(data) // 5), GROUP))


def parse(typed: str) -> list[bytes]:
    """What was given as the serial, which may have come with other words, or other serials."""
    signs, found = _signs(typed), search([typed])
    problem = _problem(signs)
    is_alone = len(typed.split()) == 1  # the search would take what is left of a cut serial for a whole one
    if problem and (is_alone or not found):
        message = f"The serial is mistyped: {problem}. Compare it with the one that you were sent."
        raise RevealError(message, field="serial", code="serial_malformed")
    return found if problem else list(dict.fromkeys([base32.decode(signs), *found]))


def search(texts: Iterable[str]) -> list[bytes]:
    """All that may be a serial in these texts, the likeliest first."""
    spaced = [" ".join(tokens(text)).upper() for text in texts]
    hyphenated = [match for text in spaced for match in _HYPHENATED.findall(text)]
    # Without hyphens it takes a digit to tell a serial from prose. One serial in 400 has none.
    others = [match for form in (_UNBROKEN, _SPACED) for text in spaced for match in form.findall(text)]
    plausible = dict.fromkeys(hyphenated + [match for match in others if _DIGIT.search(match)])
    found = (serial for match in islice(plausible, MOST_FOUND) for serial in _within(match))
    return list(dict.fromkeys(found))[:MOST_FOUND]


def _signs(typed: str) -> str:
    return re.sub(r"[\W_]+", "", tidy(typed)).upper().removeprefix("SERIAL").removeprefix("NUMBER")


def _problem(signs: str) -> str | None:
    """Why this cannot be a serial at all."""
    if stray := re.search("[^0-9A-TV-Z]", signs):
        return f"no serial holds '{stray[0]}'"
    if len(signs) != CHARACTERS and (len(signs) < SHORTEST_OPTIMAL or len(signs) % GROUP):
        return f"it has {len(signs)} characters, and a serial has {CHARACTERS} (more in optimal mode)"
    return None


def _within(match: str) -> Iterator[bytes]:
    signs = _signs(match)
    strays = STRAY_GROUPS if " " in match else 0
    for skipped in range(0, min(GROUP * strays, len(signs) - CHARACTERS) + 1, GROUP):
        rest = signs[skipped:]
        if len(rest) < SHORTEST_OPTIMAL:
            rest = rest[:CHARACTERS]
        yield base32.decode(rest)
