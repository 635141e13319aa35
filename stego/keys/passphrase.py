"""A passphrase as a key. It travels too: phones curl its quotes, and a line break is copied along with it."""

import re

from stego import limits
from stego.errors import InputError, LimitError
from stego.formats import argon2id
from stego.formats.v2.cards import CONSONANTS, VOWELS
from stego.formats.v2.text import tidy
from stego.keys.base import Key, Master

# The five sayable words that the site's Generate button makes, however they were typed again.
_WORD = f"[{CONSONANTS}][{VOWELS}][{CONSONANTS}][{VOWELS}][{CONSONANTS}]"
_GENERATED = re.compile(rf"{_WORD}(?:[ -]+{_WORD}){{4}}", re.IGNORECASE | re.ASCII)
_OUTER_SPACE = " \t\n\v\f\r"


class Passphrase(Key):
    salt_bytes = 7
    derivation_seconds = 0.2

    def __init__(self, typed: object) -> None:
        if not isinstance(typed, str | None):
            raise InputError("The passphrase must be text.", field="passphrase")
        self._typed = typed or ""
        if len(self._typed) > limits.PASSPHRASE_CHARACTERS:
            message = f"The passphrase is over {limits.PASSPHRASE_CHARACTERS:,} characters. Shorten it."
            raise LimitError(message, field="passphrase")
        self._spelling = tidy(self._typed).strip(_OUTER_SPACE)
        if not self._spelling.strip():
            message = "The passphrase is empty. Sender and receiver need the same one."
            raise InputError(message, field="passphrase", code="empty")
        if _GENERATED.fullmatch(self._spelling):
            self._spelling = re.sub("[ -]+", "-", self._spelling.lower())

    def derive(self, salt: bytes) -> list[Master]:
        return [Master(argon2id.stretch(self._spelling, b"stego 2 salt" + salt, 32))]

    def check_strength(self) -> None:
        """Whoever has the cover can guess at leisure, and tries these first."""
        from zxcvbn.frequency_lists import FREQUENCY_LISTS  # large, and a reveal has no use for it

        if len(self._spelling) < limits.SHORTEST_PASSPHRASE:
            problem = f"has fewer than {limits.SHORTEST_PASSPHRASE} characters"
        elif self._spelling.lower() in FREQUENCY_LISTS["passwords"] or len(set(self._spelling)) == 1:
            problem = "is one of the commonest passwords"
        else:
            return
        message = f"The passphrase {problem}, so it would soon be guessed. Use a few unrelated words."
        raise InputError(message, field="passphrase", code="weak_passphrase")

    def format_1_spellings(self) -> list[str]:
        """Format 1 took a generated passphrase exactly as it was typed, so the sender may have had either form."""
        is_retyped = _GENERATED.fullmatch(self._spelling) and self._spelling != self._typed.strip()
        return [self._spelling, self._typed] if is_retyped else [self._typed]
