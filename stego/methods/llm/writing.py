"""One cover: a lead-in that carries nothing, the payload, and the rest of the last sentence."""

import sys
from collections.abc import Callable

import numpy as np

from stego.formats import coder
from stego.methods.base import too_long
from stego.methods.llm import wording
from stego.methods.llm.context import Context, Prompt
from stego.methods.llm.prose import MOST_TOKENS, Kind, Prose, Rules, Table
from stego.randomness import chance
from stego.results import Candidate
from stego.text import openings
from stego.text.canonical import tokens

READY_TO_STOP = 6  # with the payload out, a sentence ends wherever its likeliest stop has one chance in this many


class Writer:
    def __init__(self, prompt: Prompt, rules: Rules, start: str) -> None:
        self._rules, self._context, self._prose = rules, Context(prompt), Prose(rules)
        self._start = openings.as_typed(start)
        self._shares: list[tuple[int, int, int]] = []
        self._take(rules.tokeniser.encode(wording.as_read(tokens(start))) if start else [])
        self._given = len(self._prose.tokens)

    @property
    def words(self) -> int:
        return self._prose.words

    @property
    def written(self) -> str:
        """What the model has added to the start."""
        return self._rules.tokeniser.decode(self._prose.tokens[self._given :]).decode(errors="replace")

    @property
    def text(self) -> str:
        return (self._start + self.written).lstrip()

    @property
    def candidate(self) -> Candidate:
        bits_per_word = coder.information(np.array(self._shares)) / max(1, self.written.count(" "))
        return Candidate(len(self.text), 2 ** min(bits_per_word, sys.float_info.max_exp - 1))

    def lead_in(self, count: int) -> None:
        """Go on by chance until there are `count` words and the model wants another."""
        while True:
            table = self._table(self._prose.allowed(word_ended=len(self._prose.tokens) == self._given))
            token = chance.choices(table.tokens.tolist(), table.frequencies.tolist())[0]
            if self.words >= count and self._rules.kinds[token] in (Kind.SMALL, Kind.CAPITAL):
                return
            self._write(token, table)

    def carry(self, payload: bytes, moved: Callable[[float], None]) -> None:
        chooser = coder.Chooser(coder.payload_stream(payload))
        allowed = self._prose.new_word()
        while True:
            # The last stop carries nothing, because it is easily lost or joined to a closing quote.
            table, delivered = self._table(allowed), chooser.delivered
            token = self._ready_stop(table) if delivered else None
            if token is None:
                token = int(table.tokens[chooser.choose(table.frequencies)])
            self._write(token, table)
            if delivered and self._prose.at_stop:
                return
            moved(chooser.fraction)
            allowed = self._prose.allowed()

    def _ready_stop(self, table: Table) -> int | None:
        stops = table.frequencies * (self._rules.kinds[table.tokens] == Kind.STOP)
        return int(table.tokens[stops.argmax()]) if READY_TO_STOP * stops.max() >= table.frequencies.sum() else None

    def _table(self, allowed: frozenset[Kind]) -> Table:
        return self._prose.table(self._context.logits, allowed)

    def _write(self, token: int, table: Table) -> None:
        if len(self._prose.tokens) >= MOST_TOKENS:
            raise too_long()
        self._shares.append(table.share(token))
        self._take([token])

    def _take(self, taken: list[int]) -> None:
        self._context.read(taken)
        for token in taken:
            self._prose.add(token)
