"""The words that a chain's symbols stand for."""

import re
from collections.abc import Iterable
from itertools import repeat

import numpy as np

from stego.formats.v1 import text as canonical
from stego.methods.stbs.markov import MOST_SYMBOLS, NONE
from stego.store.file import ModelFile, invalid

LONGEST_WORD = 40
_SYMBOL = re.compile(rf"""{canonical.WORD.pattern}|[.!?,;:"]""")


def split(text: str) -> list[str]:
    """Folded words and marks."""
    return canonical.words(map(canonical.fold, canonical.tokens(text)))


def is_word(symbol: str) -> bool:
    return symbol[0].isalnum()


def is_symbol(piece: str) -> bool:
    return len(piece) <= LONGEST_WORD and _SYMBOL.fullmatch(piece) is not None


class Wording:
    def __init__(self, file: ModelFile) -> None:
        self.words = file.lines("words")
        self.ids = {word: symbol for symbol, word in enumerate(self.words)}
        if not (0 < len(self.ids) == len(self.words) <= MOST_SYMBOLS and all(map(is_symbol, self.words))):
            raise invalid("list 'words'")

    def symbols(self, words: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self.ids.get, words, repeat(NONE)), np.int64)
