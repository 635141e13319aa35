"""Which character may come next in a CLLS cover: a corpus's words, one mark after a word, and quotes that close.

A finite automaton over a trie of the words. Its state is twice the node, plus one inside a quotation.
"""

from collections.abc import Sequence

import numpy as np

from stego.backends.ops import copy, kernel
from stego.formats.v2.text import is_word
from stego.methods.clls.lstm import MOST_SYMBOLS
from stego.store.file import ModelFile, invalid

# Every alphabet begins so. A line break starts a paragraph for the LSTM, and never occurs in a cover.
MARKS = '\n ".!?,;:'
BREAK, SPACE, QUOTE, FULL_STOP = range(4)
FIRST_PAUSE, FIRST_LETTER = MARKS.index(","), len(MARKS)
# Nodes outside the trie, whose root is SPACED.
SPACED, OPENED, PAUSED, ENDED = range(4)
INITIAL, FINAL = 2 * SPACED, 2 * ENDED
NONE = -1


class Alphabet:
    def __init__(self, characters: str) -> None:
        self.characters = characters
        self._points = np.array([ord(character) for character in characters], np.uint32)
        self._symbols = np.full(int(self._points.max()) + 2, NONE, np.int64)
        self._symbols[self._points] = np.arange(len(characters))

    @classmethod
    def from_file(cls, file: ModelFile) -> "Alphabet":
        characters = file.setting("alphabet", str)
        letters = characters.removeprefix(MARKS)
        is_a_set = len(MARKS) + len(letters) == len(set(characters)) <= MOST_SYMBOLS
        if not (is_a_set and letters and all(map(_is_letter, letters))):
            raise invalid("alphabet")
        return cls(characters)

    def encode(self, text: str) -> np.ndarray:
        """NONE for a character that is not in it."""
        return self._symbols.take(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32), mode="clip")

    def inputs(self, symbols: np.ndarray) -> np.ndarray:
        """What the LSTM is fed for these symbols, from the start of a text on."""
        return np.maximum(symbols, 0) + len(self.characters) * (np.cumsum(symbols == QUOTE) & 1)

    def decode(self, symbols: np.ndarray) -> str:
        return self._points[symbols].tobytes().decode("utf-32-le")


def _is_letter(character: str) -> bool:
    """Vowel signs and other combining marks count too."""
    return character.isalnum() or character in "'-" or is_word(character)


def build(alphabet: Alphabet, words: Sequence[str]) -> np.ndarray:
    """The moves, [states, V]: the next state, or NONE. A word that ends in a full stop is an abbreviation."""
    return _build(alphabet.encode("\n".join(words) + "\n"), len(alphabet.characters))


@kernel
def _build(spelling: np.ndarray, symbols: int) -> np.ndarray:
    moves = np.empty((2 * (len(spelling) + ENDED + 1), symbols), np.int32)  # pages past the last node stay untouched
    used = 2 * ENDED + 2
    moves[:used] = NONE
    state, previous = 2 * SPACED, BREAK
    for symbol in spelling:
        if symbol == BREAK:
            for quoted in range(2):
                _end_word(moves[state + quoted], quoted, previous == FULL_STOP)
            state = 2 * SPACED
        else:
            if moves[state, symbol] <= 2 * ENDED + 1:
                moves[used : used + 2] = NONE
                moves[state, symbol], moves[state + 1, symbol] = used, used + 1
                used += 2
            state = moves[state, symbol]
        previous = symbol
    for quoted in range(2):
        copy(moves[2 * SPACED + quoted], moves[2 * OPENED + quoted])
    moves[2 * SPACED, QUOTE] = 2 * OPENED + 1
    for node in (PAUSED, ENDED):
        moves[2 * node, SPACE], moves[2 * node + 1, SPACE] = 2 * SPACED, 2 * SPACED + 1
        moves[2 * node + 1, QUOTE] = 2 * node
    return moves[:used]


@kernel
def _end_word(moves: np.ndarray, quoted: int, abbreviation: bool) -> None:
    moves[SPACE] = 2 * SPACED + quoted
    if abbreviation:
        return
    for mark in range(FULL_STOP, FIRST_LETTER):
        if moves[mark] == NONE:
            moves[mark] = 2 * (ENDED if mark < FIRST_PAUSE else PAUSED) + quoted
    if quoted:
        moves[QUOTE] = 2 * PAUSED


@kernel
def walk(moves: np.ndarray, state: int, symbols: np.ndarray) -> np.ndarray:
    """The state before each symbol, for as long as the symbols are allowed."""
    states = np.empty(len(symbols), np.int64)
    for at, symbol in enumerate(symbols):
        if symbol == NONE or moves[state, symbol] == NONE:
            return states[:at]
        states[at], state = state, moves[state, symbol]
    return states
