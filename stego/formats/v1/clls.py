"""CLLS in format 1: one run of the coder, from the end of the first 3, 10 or 30 words on."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from stego.formats import coder
from stego.formats.v1 import OPENING_WORDS, Tokens
from stego.formats.v1.envelope import Payload
from stego.formats.v1.text import fold, spell, tokens
from stego.methods.clls import grammar, lstm
from stego.methods.clls.compressor import CharacterCompressor
from stego.methods.clls.engine import shares_in, tables_for
from stego.methods.clls.model import CllsModel
from stego.store.file import invalid

CODERS = (0, 1, 2, 3)  # bits for a character; 0 is arithmetic coding
CHUNK = 192  # characters that the LSTM reads at a time
FIRST_TOKENS = 150


class CllsRules:
    """What format 1 needs of a model beside its network."""

    def __init__(self, model: CllsModel) -> None:
        self.alphabet, self.net = model.alphabet, model.net
        self.moves = grammar.build(model.alphabet, model.words)
        self.word_counts: list[int] = model.file.tensor("word_counts", np.int32, (3,), 1, OPENING_WORDS).tolist()
        if max(self.word_counts) != OPENING_WORDS:
            raise invalid("tensor 'word_counts'")
        self.decompress = CharacterCompressor(model.file).decompress


rules = lru_cache(maxsize=4)(CllsRules)


class CllsPassage:
    """A text from a cover's first word on. Everything is computed once, and only as far as some guess reads."""

    def __init__(self, rules: CllsRules, source: Tokens, on_read: Callable[[int], object]) -> None:
        """`on_read` is told of the characters that go through the LSTM."""
        self._rules, self._source, self._on_read = rules, source, on_read
        self._state = lstm.blank_state(rules.net, 1)
        self._logits: list[np.ndarray] = []
        self._spell(FIRST_TOKENS)

    def skip(self, words: int) -> int | None:
        """The length of the first so many words and their space, if there are more and the model can spell them."""
        *_, rest = parts = self._text.split(" ", words)
        length = len(self._text) - len(rest)
        return length if len(parts) > words and self._symbols[: length + 1].min() >= 0 else None

    def fit(self, skip: int) -> int:
        """How many of the characters at hand, after the first `skip`, the grammar allows."""
        return len(grammar.walk(self._rules.moves, self._state_at(skip), self._symbols[skip + 1 :]))

    def fitting_tokens(self, skip: int, most_characters: int) -> int:
        """How many whole tokens there are up to the first character that the grammar does not allow."""
        self._spell_past(most_characters)
        end = skip + self.fit(skip)
        is_split = end < len(self._text) and self._text[end - 1].isalnum()
        return self.tokens_in(end) - is_split

    def tokens_in(self, characters: int) -> int:
        return len(tokens(self._text[:characters]))

    def evidence(self, skip: int) -> dict[int, float]:
        """In bits, that each coder wrote the first characters after `skip`."""
        evidence = {}
        logits, moves, symbols = map(np.concatenate, zip(*self._chunks(skip, skip + CHUNK // 2), strict=True))
        tables, _ = tables_for(logits, moves, symbols, self._rules.net.exp)
        for bits in CODERS:
            shares = coder.fitting(shares_in(tables, symbols, bits))
            _, human_bits = tables_for(logits, moves[: len(shares)], symbols, self._rules.net.exp)
            evidence[bits] = human_bits - coder.information(shares)
        return evidence

    def payload(self, skip: int, bits: int) -> Payload:
        def batches() -> Iterator[np.ndarray]:
            for logits, moves, symbols in self._chunks(skip):
                yield shares_in(tables_for(logits, moves, symbols, self._rules.net.exp)[0], symbols, bits)

        return Payload(batches())

    def _chunks(self, skip: int, until: float = np.inf) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """The logits, the moves and the symbol at each place, for as long as the grammar allows the text."""
        at, state, moves = skip, self._state_at(skip), self._rules.moves
        while at < until:
            chunk, offset = divmod(at, CHUNK)
            end = (chunk + 1) * CHUNK
            self._spell_past(end)
            states = grammar.walk(moves, state, self._symbols[at + 1 : end + 1])
            if not len(states):
                return
            while len(self._logits) <= chunk:
                self._on_read(CHUNK)
                inputs = self._inputs[len(self._logits) * CHUNK :][:CHUNK]
                self._logits.append(lstm.read(self._rules.net, self._state, inputs))
            symbols = self._symbols[at + 1 :][: len(states)]
            yield self._logits[chunk][offset:][: len(states)], moves[states], symbols
            if len(states) < end - at:
                return
            at, state = end, int(moves[states[-1], symbols[-1]])

    def _state_at(self, skip: int) -> int:
        """The words before the payload need not be the corpus's."""
        return grammar.INITIAL + self._text.count('"', 0, skip) % 2

    def _spell(self, count: int) -> None:
        pieces = self._source(count)
        self._count = count if len(pieces) == count else 0  # 0 once the text has ended
        self._text = fold(spell(pieces))
        self._symbols = self._rules.alphabet.encode("\n" + self._text)
        self._inputs = self._rules.alphabet.inputs(self._symbols)

    def _spell_past(self, characters: int) -> None:
        while self._count and len(self._text) < characters:
            self._spell(4 * self._count)
