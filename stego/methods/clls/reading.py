"""Reading a paste from one place on: how far it fits the model, and the payload that it may hold."""

from collections.abc import Callable, Iterator

import numpy as np

from stego import envelope
from stego.backends.ops import kernel
from stego.formats import coder
from stego.methods.base import Guess
from stego.methods.clls import grammar
from stego.methods.clls.step import Tables, frequencies
from stego.text.canonical import spell
from stego.text.paste import Begin

CHUNK = 256  # characters that the LSTM reads at a time
FIRST_TOKENS = 300
FEWEST_CHARACTERS = 8 * envelope.SMALLEST // 3  # at three bits each


class Passage:
    """Everything is computed once, and only as far as some guess reads."""

    def __init__(
        self, begin: Begin, tables: Tables, alphabet: grammar.Alphabet, read: Callable[[np.ndarray], np.ndarray]
    ) -> None:
        self._begin, self._tables, self._alphabet, self._read = begin, tables, alphabet, read
        self._logits: list[np.ndarray] = []
        self._tokens = 0
        self._spell(FIRST_TOKENS)

    def _spell(self, tokens: int) -> None:
        self._tokens = tokens
        self.text = spell(self._begin.reading.folded[self._begin.index : self._begin.index + tokens])
        self._symbols = self._alphabet.encode("\n" + self.text)
        self._inputs = self._alphabet.inputs(self._symbols)

    def _reach(self, characters: float) -> None:
        while len(self.text) < characters and self._begin.index + self._tokens < len(self._begin.reading.tokens):
            self._spell(4 * self._tokens)

    def skip(self, words: int) -> int | None:
        """The length of the first so many words and their space, if there are more and the model can spell them."""
        *_, rest = parts = self.text.split(" ", words)
        length = len(self.text) - len(rest)
        return length if len(parts) > words and self._symbols[: length + 1].min() >= 0 else None

    def fit(self, skip: int, reach: float = 0) -> int:
        """How many characters after the first `skip` the grammar allows, looking at least as far as `reach`."""
        self._reach(reach)
        return len(grammar.walk(self._tables.grammar, grammar.state_after(self.text[:skip]), self._symbols[skip + 1 :]))

    def guesses(self, words: int, tick: Callable[[float], None]) -> Iterator[Guess]:
        skip = self.skip(words)
        if skip is None or self.fit(skip) < FEWEST_CHARACTERS:
            return
        # No other coder keeps to the best two or four symbols for a whole envelope. The best eight can be chance.
        for bits in (1, 2, 0, 3):
            reader = coder.Reader(self._shares(skip, bits, tick))
            if len(head := reader.read(envelope.SMALLEST)) == envelope.SMALLEST:
                yield Guess.from_reader(head, reader)
                if bits in (1, 2):
                    return

    def _shares(self, skip: int, bits: int, tick: Callable[[float], None]) -> Iterator[np.ndarray]:
        at, state = skip, grammar.state_after(self.text[:skip])
        while True:
            chunk, offset = divmod(at, CHUNK)
            end = (chunk + 1) * CHUNK
            self._reach(end)
            symbols = self._symbols[at + 1 : end + 1]
            states = grammar.walk(self._tables.grammar, state, symbols)
            if not len(states):
                return
            while len(self._logits) <= chunk:
                self._logits.append(self._read(self._inputs[len(self._logits) * CHUNK :][:CHUNK]))
            yield _shares(self._tables, self._logits[chunk][offset:], states, symbols, bits)
            if len(states) < end - at:
                return
            at, state = end, int(self._tables.grammar.moves[states[-1], symbols[-1]])
            tick(at)


@kernel
def _shares(tables: Tables, logits: np.ndarray, states: np.ndarray, symbols: np.ndarray, bits: int) -> np.ndarray:
    shares = np.zeros((len(states), 3), np.int64)
    for at, state in enumerate(states):
        table = frequencies(logits[at], tables.grammar.moves[state] >= 0, tables.exp)
        shares[at] = low, high, _ = coder.share(coder.likeliest(table, bits) if bits else table, symbols[at])
        if low == high:
            break
    return shares
