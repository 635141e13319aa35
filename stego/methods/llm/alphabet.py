"""Which words a model may write in a language other than English.

Outside English a token is often part of a character, and a tokeniser may cut a word at an apostrophe or a vowel sign.
So a token cannot be judged by itself, only with the rest of its word.
"""

import codecs
from collections import defaultdict
from functools import lru_cache
from unicodedata import ucd_3_2_0

from stego.methods.llm.tokeniser import Tokeniser

APOSTROPHE = "'"
LONGEST_WORD = 40  # characters
REMEMBERED_WORDS = 1 << 16


def is_capital(letter: str) -> bool:
    return ucd_3_2_0.category(letter) in ("Lu", "Lt")


def whole_characters(data: bytes) -> tuple[str, bytes]:
    """The text, with U+FFFD for what is not UTF-8, and the first bytes of a last character that is not whole."""
    text, used = codecs.utf_8_decode(data, "replace", False)
    return text, data[used:]


class ScriptAlphabet:
    def __init__(self, letters: str, tokeniser: Tokeniser) -> None:
        """`letters` includes marks, such as vowel signs, and the apostrophe if words may hold one."""
        self.letters = frozenset(letters)
        self._tokeniser = tokeniser
        self._completions: defaultdict[bytes, list[str]] = defaultdict(list)
        for letter in letters.replace(APOSTROPHE, ""):
            for length in range(len(letter.encode())):
                self._completions[letter.encode()[:length]].append(letter)
        self.fits = lru_cache(REMEMBERED_WORDS)(self._fits)

    def is_word(self, word: str) -> bool:
        return (
            0 < len(word) <= LONGEST_WORD
            and self.letters.issuperset(word)
            and all(part and ucd_3_2_0.category(part[0])[0] == "L" for part in word.split(APOSTROPHE))
            and not any(map(is_capital, word[1:]))
            and ucd_3_2_0.normalize("NFKC", word) == word
        )

    def may_hold(self, piece: bytes) -> bool:
        """Whether the piece could stand inside some word. It may begin and end within a character."""
        text, partial = whole_characters(piece.lstrip(bytes(range(0x80, 0xC0))))
        return self.letters.issuperset(text) and partial in self._completions

    def is_unfinished(self, tokens: list[int]) -> bool:
        """Whether a word cannot end after these, its tokens so far."""
        text, partial = whole_characters(self._tokeniser.decode(tokens))
        return bool(partial) or text.endswith((" ", APOSTROPHE))

    def _fits(self, tokens: tuple[int, ...]) -> bool:
        """Whether these are a word's own tokens, or the first of them if it takes one more letter to be a word."""
        text, partial = whole_characters(self._tokeniser.decode(tokens).removeprefix(b" "))
        endings = self._completions.get(partial, []) if self.is_unfinished(list(tokens)) else [""]
        words = (text + ending for ending in endings if self.is_word(text + ending))
        return any(tuple(self._tokeniser.encode(f" {word}".encode())[: len(tokens)]) == tokens for word in words)
