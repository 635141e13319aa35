"""salt (8) | masked diagram number (2) | in optimal mode, the rest of that number.

A serial has no check digit, because anyone could test one: every string of the right length is a serial.
"""

import base64
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from stego.envelope import SALT_BYTES, Keys
from stego.errors import RevealError
from stego.randomness import chance
from stego.text.canonical import tidy, tokens

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base 32
CHARACTERS = 16
GROUP = 4
SHORTEST_OPTIMAL = 32  # characters
FEWEST_LEAD_WORDS = 3  # the last two give the state, so the first may be lost
LEADS = 64
CODERS = 5
STRAY_GROUPS = 3  # words of four letters that may stand before a serial and look like part of it

_STANDARD = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_WRITTEN = str.maketrans(_STANDARD, ALPHABET)
_READ = str.maketrans(ALPHABET + "OIL", _STANDARD + "ABB")
_SIGN = "[0-9A-TV-Z]"
_GROUP = rf"\b{_SIGN}(?: ?{_SIGN}){{3}}\b"  # a serial that is longer than a line may be broken anywhere
_HYPHENATED = re.compile(rf"{_GROUP}(?: - {_GROUP}){{3,}}")
_SPACED = re.compile(rf"(?<!- )\b{_SIGN}{{4}}(?: {_SIGN}{{4}}\b){{3,}}")
_UNBROKEN = re.compile(rf"\b(?:{_SIGN}{{4}}){{4,}}\b")


class Number(NamedTuple):
    """What the 16 masked bits say."""

    diagram: int  # counted from 0
    bits: int  # for each branch, or 0 for the arithmetic coder
    lead: int  # words before the first that carries bits

    def pack(self) -> bytes:
        return ((self.diagram * CODERS + self.bits) * LEADS + self.lead - FEWEST_LEAD_WORDS).to_bytes(2)

    def relabel(self, keys: Keys, data: bytes) -> bytes:
        """From the bits that branches have in this diagram to those of the plain one, or back."""
        return _masked(keys, b"\1" + self.pack(), data)


class Serial(NamedTuple):
    salt: bytes
    masked: bytes
    rest: bytes  # empty unless the mode is optimal

    @classmethod
    def of(cls, keys: Keys, number: Number, rest: bytes = b"") -> "Serial":
        return cls(keys.salt, _masked(keys, b"\0", number.pack()), rest)

    def number(self, keys: Keys) -> Number:
        others, lead = divmod(int.from_bytes(_masked(keys, b"\0", self.masked)), LEADS)
        return Number(*divmod(others, CODERS), lead + FEWEST_LEAD_WORDS)

    def __str__(self) -> str:
        data = b"".join(self)
        # The last group is filled with random bits, since zeros would be a mark.
        signs = base64.b32encode(data + chance.randbytes(3)).decode().translate(_WRITTEN)
        return "-".join(signs[at : at + GROUP] for at in range(0, -(-8 * len(data) // 5), GROUP))


def _masked(keys: Keys, purpose: bytes, data: bytes) -> bytes:
    return Cipher(algorithms.AES(keys.method), modes.CTR(purpose.ljust(16, b"\0"))).encryptor().update(data)


def _signs(typed: str) -> str:
    return re.sub(r"[\W_]+", "", tidy(typed)).upper().removeprefix("SERIAL").removeprefix("NUMBER")


def fault(typed: str) -> RevealError | None:
    """Why this cannot be a serial at all."""
    signs = _signs(typed)
    if stray := re.search("[^0-9A-TV-Z]", signs):
        problem = f"No serial holds '{stray[0]}'."
    elif len(signs) != CHARACTERS and (len(signs) < SHORTEST_OPTIMAL or len(signs) % GROUP):
        problem = (
            f"A serial has {CHARACTERS} characters, or more groups of four in optimal mode. This has {len(signs)}."
        )
    else:
        return None
    return RevealError(f"The serial is mistyped. {problem} Compare it with the one that you were sent.", field="serial")


def _decoded(signs: str) -> Serial:
    data = base64.b32decode(signs.translate(_READ) + "A" * (-len(signs) % 8))[: 5 * len(signs) // 8]
    return Serial(data[:SALT_BYTES], data[SALT_BYTES : SALT_BYTES + 2], data[SALT_BYTES + 2 :])


def parse(typed: str) -> list[Serial]:
    """What was given as the serial, which may have come with other words, or other serials."""
    found = search([tokens(typed)])
    return list(dict.fromkeys(found if fault(typed) else [_decoded(_signs(typed)), *found]))


def search(readings: Iterable[list[str]]) -> list[Serial]:
    """All that may be a serial among the tokens of a paste, the likeliest first."""
    texts = [" ".join(reading).upper() for reading in readings]
    hyphenated = [match for text in texts for match in _HYPHENATED.findall(text)]
    # Without hyphens it takes a digit to tell a serial from prose. One serial in 400 has none.
    others = [match for form in (_UNBROKEN, _SPACED) for text in texts for match in form.findall(text)]
    plausible = hyphenated + [match for match in others if re.search(r"\d", match)]
    return list(dict.fromkeys(serial for match in plausible for serial in _within(match)))


def _within(match: str) -> Iterator[Serial]:
    signs = _signs(match)
    strays = STRAY_GROUPS if " " in match else 0
    for skipped in range(0, min(GROUP * strays, len(signs) - CHARACTERS) + 1, GROUP):
        rest = signs[skipped:]
        yield _decoded(rest if len(rest) >= SHORTEST_OPTIMAL else rest[:CHARACTERS])
