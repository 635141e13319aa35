"""Writing and reading CLLS sentences, a character at a time. The sentences of one call grow together."""

import math
from collections.abc import Callable, Sequence, Set
from functools import cache
from os.path import commonprefix
from typing import NamedTuple

import numpy as np

from stego.backends import devices
from stego.backends.ops import copy, kernel
from stego.formats import coder
from stego.formats.v2.bits import STREAM_BYTES
from stego.formats.v2.text import LONGEST_SENTENCE, folded_words
from stego.methods import evidence
from stego.methods.base import MISFIT_BITS, Coding, Engine, Lane, Scored, Written
from stego.methods.clls import grammar, lstm
from stego.methods.clls.telltales import Telltales

GROUP = 12  # lanes that a thread takes at most; their sums stay in the first-level cache
AFTERMATH = 7  # characters after a change, whose cost shows whether it was a slip
TELLTALE_WEIGHT = 3.0  # bits of waste that are worth one nat of suspicion


class Memory(NamedTuple):
    """A context: the LSTM's state, and the characters that it has yet to be fed."""

    hidden: np.ndarray
    cells: np.ndarray
    pending: str


class SentenceBatch(NamedTuple):
    """Sentences that are being written, one to a row."""

    symbols: np.ndarray  # [lanes, characters]: those that are given, then those that are chosen
    given: np.ndarray
    lengths: np.ndarray  # 0 until the sentence has ended
    states: np.ndarray  # of the grammar
    streams: np.ndarray  # [lanes, STREAM_BYTES]
    places: np.ndarray  # [lanes, 3]: the coder's state in each stream
    shares: np.ndarray  # [lanes, characters, 3]
    order: np.ndarray  # which lane each row of the LSTM's state belongs to; those still writing come first


class LstmRunner:
    """Runs the LSTM on the CPU."""

    def __init__(self, net: lstm.Lstm) -> None:
        self.net = net

    def groups(self, lanes: int) -> int:
        """Into how many parts to divide the lanes, for threads to share."""
        return max(-(-lanes // GROUP), min(devices.threads(), lanes // 2))

    def write(self, state: lstm.State, batch: SentenceBatch, moves: np.ndarray, bits: int) -> None:
        _write(self.net, state, batch, moves, bits)

    def read(self, state: lstm.State, inputs: np.ndarray) -> np.ndarray:
        return lstm.read(self.net, state, inputs)


class CllsEngine(Engine):
    def __init__(
        self,
        runner: LstmRunner,
        alphabet: grammar.Alphabet,
        words: Set[str],
        moves: np.ndarray,
        telltales: Telltales,
        fold: Callable[[str], str],
    ) -> None:
        self._words, self._fold = words, fold
        self._runner, self._alphabet, self._moves, self._telltales = runner, alphabet, moves, telltales
        blank = lstm.blank_state(runner.net, 1)
        self.fresh = Memory(blank.hidden[0], blank.cells[0], "\n")

    def write(self, lanes: Sequence[Lane], coding: Coding) -> list[Written | None]:
        written: list[Written | None] = [None] * len(lanes)
        groups = self._runner.groups(len(lanes))

        def write_group(first: int) -> None:
            written[first::groups] = self._write_together(lanes[first::groups], coding.bits)

        devices.spread(write_group, range(groups))
        return written

    def read(self, context: Memory, spelling: str, codings: Sequence[Coding]) -> Scored:
        symbols = self._alphabet.encode(self._fold(spelling))
        state = self._state([context])
        inputs = self._inputs(context.pending + spelling[:-1])
        logits = self._runner.read(state, inputs)[len(context.pending) - 1 :]
        after = Memory(state.hidden[0], state.cells[0], spelling[-1] + " ")
        states = grammar.walk(self._moves, grammar.INITIAL, symbols)
        if len(states) < len(symbols) or len(symbols) > LONGEST_SENTENCE:
            return Scored({}, 0.0, after)
        tables, human_bits = tables_for(logits, self._moves[states], symbols, self._runner.net.exp)
        return Scored.of({coding: shares_in(tables, symbols, coding.bits) for coding in codings}, human_bits, after)

    def gains(self, context: Memory, spelling: str, others: Sequence[str]) -> tuple[list[float], int]:
        """Only the changed words and the few characters after them are read again."""
        text = self._fold(spelling)
        state, before = self._state([context]), []  # the LSTM's state just before each character is predicted
        self._runner.read(state, self._inputs(context.pending[:-1]))
        for character in context.pending[-1] + text:
            before.append((state.hidden.copy(), state.cells.copy()))
            self._runner.read(state, self._inputs(character))
        lead = context.pending[-1] + text  # so that lead[at] is the character before text[at]
        read = len(text)

        @cache
        def cost(start: int, phrase: str) -> float:
            nonlocal read
            read += len(phrase)
            state.hidden[:], state.cells[:] = before[start]
            symbols = self._inputs(lead[start] + phrase)
            strangers = len(phrase) + 1 - len(symbols)
            return _free_bits(self._runner.read(state, symbols[:-1]), symbols[1:]) + MISFIT_BITS * strangers

        unknown, gains = self._unknown_words(text), []
        for other in map(self._fold, others):
            start = len(commonprefix([text, other]))
            kept = max(0, len(commonprefix([text[start:][::-1], other[start:][::-1]])) - AFTERMATH)
            if self._unknown_words(other) > max(0, unknown - 1):
                gains.append(-math.inf)
            else:
                gains.append(
                    cost(start, text[start : len(text) - kept]) - cost(start, other[start : len(other) - kept])
                )
        return gains, read

    def _unknown_words(self, folded: str) -> int:
        return sum(word not in self._words for word in folded_words(folded))

    def _inputs(self, given: str) -> np.ndarray:
        """The LSTM does not see characters that are outside its alphabet."""
        symbols = self._alphabet.encode(self._fold(given))
        return symbols[symbols != grammar.NONE]

    def _state(self, contexts: Sequence[Memory]) -> lstm.State:
        state = lstm.blank_state(self._runner.net, len(contexts))
        state.hidden[:] = [context.hidden for context in contexts]
        state.cells[:] = [context.cells for context in contexts]
        return state

    def _write_together(self, lanes: Sequence[Lane], bits: int) -> list[Written | None]:
        state, batch = self._state([lane.context for lane in lanes]), self._batch(lanes)
        self._runner.write(state, batch, self._moves, bits)
        written: list[Written | None] = [None] * len(lanes)
        for row, lane in enumerate(batch.order):
            if batch.lengths[lane]:
                chosen = slice(batch.given[lane], batch.lengths[lane])
                spelling, shares = self._alphabet.decode(batch.symbols[lane, chosen]), batch.shares[lane, chosen].copy()
                after = Memory(state.hidden[row].copy(), state.cells[row].copy(), spelling[-1] + " ")
                demerit = TELLTALE_WEIGHT * self._telltales.suspicion(spelling)
                written[lane] = Written(spelling, shares, after, demerit)
        return written

    def _batch(self, lanes: Sequence[Lane]) -> SentenceBatch:
        given = [self._inputs(lane.context.pending + lane.start + " " * bool(lane.start)) for lane in lanes]
        count, room = len(lanes), max(map(len, given)) + LONGEST_SENTENCE
        streams = [coder.stream(lane.stream) for lane in lanes]
        batch = SentenceBatch(
            symbols=np.zeros((count, room), np.int64),
            given=np.array([len(symbols) for symbols in given]),
            lengths=np.zeros(count, np.int64),
            states=np.full(count, grammar.INITIAL),
            streams=np.array([stream.data for stream in streams]).reshape(count, STREAM_BYTES),
            places=np.array([stream.state for stream in streams]),
            shares=np.empty((count, room, 3), np.int64),
            order=np.arange(count),
        )
        for row, symbols in zip(batch.symbols, given, strict=True):
            row[: len(symbols)] = symbols
        return batch


@kernel
def _write(net: lstm.Lstm, state: lstm.State, batch: SentenceBatch, moves: np.ndarray, bits: int) -> None:
    writing, at = len(batch.order), 0
    while writing:
        lstm.advance(net, state, batch.symbols[:, at][batch.order[:writing]])
        at += 1
        writing = extend(state, batch, moves, net.exp, bits, at, writing)


@kernel
def extend(
    state: lstm.State, batch: SentenceBatch, moves: np.ndarray, exp: np.ndarray, bits: int, at: int, writing: int
) -> int:
    """Choose symbol number `at` in each lane that is still writing, and return how many still are."""
    for row in range(writing - 1, -1, -1):
        lane = batch.order[row]
        if at < batch.given[lane]:
            continue
        natural = lstm.frequencies(state.logits[row], moves[batch.states[lane]], exp)
        table = coder.likeliest(natural, bits) if bits else natural
        symbol = coder.choose(coder.Stream(batch.streams[lane], batch.places[lane]), table)
        batch.symbols[lane, at] = symbol
        copy(coder.share(table, symbol), batch.shares[lane, at])
        batch.states[lane] = moves[batch.states[lane], symbol]
        if batch.states[lane] == grammar.FINAL:
            batch.lengths[lane] = at + 1
        if batch.lengths[lane] or at + 1 == batch.symbols.shape[1]:
            writing -= 1
            _swap(state.hidden, row, writing)
            _swap(state.cells, row, writing)
            batch.order[row], batch.order[writing] = batch.order[writing], lane
    return writing


@kernel
def _free_bits(logits: np.ndarray, symbols: np.ndarray) -> float:
    """What the symbols cost with any character allowed, as a misspelt word needs."""
    nats = 0.0
    for at, symbol in enumerate(symbols):
        nats += np.log(np.exp((logits[at] - logits[at, symbol]) / lstm.LOGIT_UNIT).sum())
    return nats / np.log(2)


@kernel
def _swap(rows: np.ndarray, first: int, second: int) -> None:
    for at in range(rows.shape[1]):
        rows[first, at], rows[second, at] = rows[second, at], rows[first, at]


@kernel
def tables_for(logits: np.ndarray, moves: np.ndarray, symbols: np.ndarray, exp: np.ndarray) -> tuple[np.ndarray, float]:
    """The table at each place of a text, from the logits and the moves there; and what the text costs a person."""
    tables = np.empty(moves.shape, np.int64)
    human_bits = 0.0
    for at in range(len(tables)):
        copy(lstm.frequencies(logits[at], moves[at], exp), tables[at])
        human_bits += evidence.human_bits(tables[at], symbols[at])
    return tables, human_bits


@kernel
def shares_in(tables: np.ndarray, symbols: np.ndarray, bits: int) -> np.ndarray:
    """Each symbol's share of its table. They are empty from the first one that does not fit."""
    shares = np.zeros((len(tables), 3), np.int64)
    for at, table in enumerate(tables):
        copy(coder.share(coder.likeliest(table, bits) if bits else table, symbols[at]), shares[at])
        if shares[at, 0] == shares[at, 1]:
            break
    return shares
