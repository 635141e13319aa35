"""Compression by the character LSTM.

Its tables are not a cover's: any character may follow any other. Each is a symbol and a flag for its second form (a
capital, or a curly mark), or an escape and its code point. The flags and escapes learn from the secret as they go.
One loop serves both directions, so they cannot disagree. Both formats use it, so none of it can change.
"""

from typing import NamedTuple

import numpy as np

from stego.backends.ops import copy, kernel
from stego.formats import coder
from stego.methods.clls import grammar, lstm
from stego.methods.clls.grammar import BREAK, FIRST_LETTER, FIRST_PAUSE, FULL_STOP, QUOTE, SPACE
from stego.store.file import ModelFile, invalid

# Where a flag stands, and its first counts of (no, yes).
SENTENCE, WORD, WORD_I, INSIDE, AFTER_CAPITAL, SHOUTING, MARK, END, ESCAPE, ESCAPE_AGAIN = range(10)
FLAG_COUNTS = ((8, 24), (120, 8), (48, 16), (2000, 2), (120, 4), (8, 24), (12, 4), (8, 24), (1000, 8), (24, 16))
LEARNING_STEP = 16
WIDE = 128  # in the first of the escape tables: three groups of seven bits follow
SHARES_PER_CHARACTER = 5


class _Tape(NamedTuple):
    """The coder, in either direction."""

    decoding: bool
    shares: np.ndarray
    length: np.ndarray  # of the shares so far, in an array so that kernels can change it
    source: coder.Stream


class CharacterCompressor:
    def __init__(self, file: ModelFile) -> None:
        characters = grammar.Alphabet.from_file(file).characters
        second_forms = file.setting("second_forms", str)
        if len(second_forms) != len(characters) or not second_forms[1:].isprintable():
            raise invalid("alphabet")
        self._net = lstm.load(file, len(characters))
        self._forms = np.array([[ord(character) for character in row] for row in (characters, second_forms)])

    def compress(self, text: str) -> bytes:
        points = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.int64)
        shares = np.empty((SHARES_PER_CHARACTER * (len(points) + 1), 3), np.int64)
        tape = _Tape(False, shares, np.zeros(1, np.int64), coder.stream(b""))
        _code_text(self._net, lstm.blank_state(self._net, 1), self._forms, points, tape)
        return coder.compress(shares[: tape.length[0]])

    def decompress(self, body: bytes, limit: int) -> bytes | None:
        """UTF-8, or None if the text does not end within `limit` characters."""
        points = np.zeros(limit, np.int64)
        tape = _Tape(True, np.empty((0, 3), np.int64), np.zeros(1, np.int64), coder.stream(body))
        length = _code_text(self._net, lstm.blank_state(self._net, 1), self._forms, points, tape)
        return points[:length].astype("<u4").tobytes().decode("utf-32-le").encode() if length >= 0 else None


@kernel
def _code(tape: _Tape, table: np.ndarray, symbol: int) -> int:
    """Encode the symbol, or ignore it and decode one."""
    if tape.decoding:
        return coder.choose(tape.source, table)
    copy(coder.share(table, symbol), tape.shares[tape.length[0]])
    tape.length[0] += 1
    return symbol


@kernel
def _learn(tape: _Tape, counts: np.ndarray, symbol: int) -> int:
    symbol = _code(tape, counts, symbol)
    counts[symbol] += LEARNING_STEP
    return symbol


@kernel
def _code_escaped(tape: _Tape, counts: np.ndarray, point: int) -> int:
    narrow = _learn(tape, counts[0], min(point, WIDE))
    if narrow < WIDE:
        return narrow
    wide = 0
    for group in range(1, 4):
        wide = wide << 7 | _learn(tape, counts[group, :WIDE], point >> (21 - 7 * group) & 127)
    return wide


@kernel
def _code_text(net: lstm.Lstm, state: lstm.State, forms: np.ndarray, points: np.ndarray, tape: _Tape) -> int:
    """Encode `points`, or decode into it. Returns the text's length, or -1 if it does not end in time."""
    flags = np.array(FLAG_COUNTS)
    escapes = np.ones((4, WIDE + 1), np.int64)
    escapes[0, 32:127], escapes[0, 48:58], escapes[0, WIDE], escapes[1, 0] = 2, 24, 48, 128
    anything = np.zeros(forms.shape[1], np.int32)  # moves that allow every symbol
    # Messages read more like speech than like narration, so the text starts inside a quotation.
    last, quoted = QUOTE, True
    for opener in (BREAK, QUOTE + len(anything)):
        lstm.advance(net, state, np.full(1, opener))
    place, escaped = SENTENCE, False
    for at in range(len(points) + 1):
        ends = at == len(points)
        point = 10 if ends else points[at]
        symbol, second = _find(forms, point)
        escaped_before = escaped
        escaped = _learn(tape, flags[ESCAPE_AGAIN if escaped else ESCAPE], int(symbol < 0)) == 1
        if escaped:
            point = _code_escaped(tape, escapes, point)
        else:
            table = lstm.frequencies(state.logits[0], anything, net.exp)
            whole = table.sum()
            table += whole >> 14
            if escaped_before:  # the LSTM did not see that character, so it expects no end of a word
                for mark in range(FIRST_LETTER):
                    table[mark] += whole >> 4
                table[SPACE] += whole
            table[BREAK] += (whole >> 7) + quoted * table[QUOTE]  # it may stop anywhere, and likely where speech does
            symbol = _code(tape, table, symbol)
            if symbol == BREAK and _learn(tape, flags[END], int(ends)):
                return at
            letter = forms[0, symbol] > 64
            context = MARK if not letter else WORD_I if place == WORD and forms[0, symbol] == 105 else place
            second = _learn(tape, flags[context], second) if forms[1, symbol] != forms[0, symbol] else 0
            point, place = forms[second, symbol], _next_place(place, symbol, letter, second)
            if symbol > SPACE or symbol != last:
                last, quoted = symbol, quoted != (symbol == QUOTE)
                lstm.advance(net, state, np.full(1, symbol + quoted * len(anything)))
        if not ends:
            points[at] = point
    return -1


@kernel
def _find(forms: np.ndarray, point: int) -> tuple[int, int]:
    for second in range(2):
        for symbol in range(forms.shape[1]):
            if forms[second, symbol] == point:
                return symbol, second
    return -1, 0


@kernel
def _next_place(place: int, symbol: int, letter: bool, capital: int) -> int:
    if letter:
        return INSIDE if not capital else SHOUTING if place in (AFTER_CAPITAL, SHOUTING) else AFTER_CAPITAL
    if symbol in (BREAK, QUOTE) or FULL_STOP <= symbol < FIRST_PAUSE:
        return SENTENCE if symbol != QUOTE or place == WORD else place
    return WORD if symbol == SPACE and place not in (SENTENCE, SHOUTING) else place
