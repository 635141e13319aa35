"""A card is a public key and a checksum against typos, as 56 characters of Crockford's base 32."""

import hashlib
import re

from stego.errors import InputError
from stego.formats import base32
from stego.formats.v2.text import tidy

PREFIX = "stego-"
KEY_BYTES = 32
CHECKSUM_BYTES = 3
CHARACTERS = 56
LONGEST_TYPED = 2_000  # characters, with a link around the card
CHECK_WORD_BYTES = 12
CONSONANTS, VOWELS = "bdfghjklmnprstvz", "aiou"
_FIELD_PRIME = 2**255 - 19


def spell(public: bytes) -> str:
    return PREFIX + base32.encode(public + _checksum(public)).lower()


def parse(typed: object) -> bytes:
    """The public key in a card or in its link, whatever happened to its case and spacing."""
    if not isinstance(typed, str) or len(typed) > LONGEST_TYPED:
        raise _mistyped("This is not a card.")
    signs = re.sub(r"[\W_]+", "", tidy(typed).rpartition("#")[2]).upper().removeprefix("STEGO")
    if len(signs) != CHARACTERS or not re.fullmatch(f"{base32.SIGN}+", signs):
        raise _mistyped(f"A card is '{PREFIX}' and {CHARACTERS} letters and digits.")
    data = base32.decode(signs)
    public = data[:KEY_BYTES]
    if data[KEY_BYTES:] != _checksum(public):
        raise _mistyped("This card has a wrong character.")
    if int.from_bytes(public, "little") >= _FIELD_PRIME:  # another spelling of some key, which no identity has
        raise unsafe()
    return public


def unsafe() -> InputError:
    return InputError("This card holds no safe key. Ask for it again.", field="card", code="unsafe_card")


def sayable(data: bytes) -> str:
    """A word of five letters for every sixteen bits."""
    numbers = (int.from_bytes(data[at : at + 2]) for at in range(0, len(data), 2))
    return " ".join(
        CONSONANTS[n >> 12] + VOWELS[n >> 10 & 3] + CONSONANTS[n >> 6 & 15] + VOWELS[n >> 4 & 3] + CONSONANTS[n & 15]
        for n in numbers
    )


def _checksum(public: bytes) -> bytes:
    return hashlib.sha256(b"stego 2 card" + public).digest()[:CHECKSUM_BYTES]


def _mistyped(problem: str) -> InputError:
    return InputError(f"{problem} Copy it again, whole.", field="card", code="mistyped_card")
