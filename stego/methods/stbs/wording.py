"""The words that a chain's symbols stand for, and the text that a cover opens with."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat

import numpy as np

from stego.methods.stbs.markov import MOST_SYMBOLS, NONE
from stego.store.file import ModelFile, invalid
from stego.text import canonical
from stego.text.capitals import Capitals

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
        self._forms = file.lines("capitals")

    @cached_property
    def counted(self) -> np.ndarray:
        """[symbols] true for a word, false for a mark."""
        return np.fromiter(map(str.isalnum, (word[0] for word in self.words)), bool, len(self.words))

    @cached_property
    def lengths(self) -> np.ndarray:
        """[symbols] characters, with the space before a word."""
        return np.fromiter(map(len, self.words), np.int64, len(self.words)) + self.counted

    @cached_property
    def _capitals(self) -> Capitals:
        return Capitals(self._forms)

    def symbols(self, words: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self.ids.get, words, repeat(NONE)), np.int64)

    def prose(self, words: Sequence[str], symbols: np.ndarray) -> str:
        """Folded words, then symbols, as they would be typed."""
        return self._capitals.restore([*words, *map(self.words.__getitem__, symbols.tolist())])
