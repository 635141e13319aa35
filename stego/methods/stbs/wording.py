"""The words that a chain's symbols stand for."""

import re
from collections.abc import Iterable
from itertools import repeat

import numpy as np

from stego.formats.v1.text import WORD
from stego.formats.v2 import text
from stego.methods.stbs.markov import MOST_SYMBOLS, NONE
from stego.store.file import ModelFile, invalid

LONGEST_WORD = 40
_SYMBOL = re.compile(rf"""{WORD.pattern}|[.!?,;:"]""")


def split(written: str) -> list[str]:
    """Folded words and marks."""
    return [text.fold(piece) for piece in text.words_and_marks(written)]


def is_word(symbol: str) -> bool:
    return symbol[0].isalnum()


def is_symbol(piece: str) -> bool:
    """Format 1's words have no combining marks, and format 2's no letters that are newer than its Unicode."""
    is_known = _SYMBOL.fullmatch(piece) or text.words_and_marks(piece) == [piece]
    return len(piece) <= LONGEST_WORD and bool(is_known)


class Wording:
    def __init__(self, file: ModelFile) -> None:
        self.words = file.lines("words")
        self.ids = {word: symbol for symbol, word in enumerate(self.words)}
        if not (0 < len(self.ids) == len(self.words) <= MOST_SYMBOLS and all(map(is_symbol, self.words))):
            raise invalid("list 'words'")
        self.fold = text.folding_for(self.words)

    def symbols(self, words: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self.ids.get, words, repeat(NONE)), np.int64)
