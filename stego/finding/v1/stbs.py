"""Finding STBS covers in format 1. The serial holds the salt, so one key serves every place that is tried."""

import re
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import islice

from stego.finding.agenda import Later, Task
from stego.finding.diagnosis import Finding, Rank, damage, serial_needed
from stego.finding.layouts import Layout
from stego.finding.v1.base import KeyedReading, Search, sentence_end
from stego.formats import packing
from stego.formats.v1 import STBS_COMPRESSOR, clls, envelope, stbs
from stego.formats.v1.text import fold
from stego.methods.stbs.markov import NONE
from stego.methods.stbs.model import StbsModel
from stego.store import registry

SHORTEST_RUN = 14  # symbols; no cover has fewer, and people seldom keep to the chain for as long
MOST_PLACES = 1_500
PLACE_COST = 40  # characters that take as long to read as one place takes to try
LIKELIEST_OFFSETS = 8  # a payload mostly begins soon after the text starts to fit the chain
DIAGNOSED_CHARACTERS = 50_000
_LETTERS = r"[^\W_]++"
_MARK = r"""[.!?,;:'"()]"""
# Words and marks, as the format joins its tokens. In the second, a dash after a space ends a word, as in "Ann - The".
_SYMBOLS = re.compile(rf"{_LETTERS}(?:\s*+(?:'|-++)\s*+{_LETTERS})*+|-++|{_MARK}")
_SYMBOLS_APART = re.compile(rf"{_LETTERS}(?:(?:\s*+'|-++)\s*+{_LETTERS})*+|-++|{_MARK}")


class Passage:
    """A layout as the chain's symbols."""

    def __init__(self, model: StbsModel, layout: Layout, pattern: re.Pattern[str], end: int) -> None:
        self.layout = layout
        matches = list(pattern.finditer(layout.text, 0, end))
        self.spans = [match.span() for match in matches]
        self.symbols = model.wording.symbols(map(_joined, (match[0] for match in matches)))
        self.runs = model.chain.runs(self.symbols, SHORTEST_RUN)

    def places(self) -> Iterator[int]:
        """Where a payload may begin, the likeliest first."""
        for offsets in (slice(LIKELIEST_OFFSETS), slice(LIKELIEST_OFFSETS, None)):
            for start, stop in self.runs:
                yield from range(max(2, start), stop - SHORTEST_RUN + 1)[offsets]


def _joined(symbol: str) -> str:
    return fold(symbol if symbol.isalnum() else re.sub(r"\s+|(?<=-)-+", "", symbol))


class StbsSearch(Search):
    model: StbsModel

    def start(self) -> Task:
        for number, serial in enumerate(self.clues.serials):
            yield Later(1.25 + self.layouts[0][1] + number / 4, self._offer(serial))

    def diagnose(self) -> Finding | None:
        passage = Passage(self.model, self.paste.layout, _SYMBOLS, DIAGNOSED_CHARACTERS)
        middles = ((run, passage.spans[sum(run) // 2][0]) for run in passage.runs)
        runs = [run for run, middle in middles if not self.paste.is_claimed(passage.layout, middle)]
        fitted = sum(stop - start for start, stop in runs)
        longest = max((stop - start for start, stop in runs), default=0)
        # In a long chat, people keep to the chain for a short run now and then.
        if fitted < 1.5 * SHORTEST_RUN or longest < 2 * passage.layout.chance_bits:
            return None
        start, stop = runs[0]
        error = damage(passage.layout, passage.spans[start][0], passage.spans[stop - 1][1], self.model)
        return Finding(Rank.FAMILIAR, fitted, error if self.clues.serials else serial_needed())

    @cached_property
    def _passages(self) -> list[Passage]:
        return [
            Passage(self.model, layout, pattern, len(layout.text))
            for layout, _ in self.layouts
            for pattern in ((_SYMBOLS, _SYMBOLS_APART) if " -" in layout.text else (_SYMBOLS,))
        ]

    def _offer(self, serial: bytes) -> Task:
        if self.paste.has_room() and any(passage.runs for passage in self._passages):
            salt = serial[: envelope.SALT_BYTES]
            yield KeyedReading(self.model, self.paste.layout, salt, open=partial(self._open, serial))

    def _open(self, serial: bytes, reading: KeyedReading, keys: envelope.MessageKeys) -> str | bytes | None:
        diagram, compressor = stbs.Diagram(self.model, serial, keys), registry.load_model(STBS_COMPRESSOR)
        binding = f"{self.model.id} {compressor.id}".encode()
        for passage in self._passages:
            for index in islice(passage.places(), MOST_PLACES):
                state = self.model.chain.enter(passage.symbols[index - 2], passage.symbols[index - 1])
                if state == NONE or self.budget.is_spent:
                    continue
                labels = diagram.labels(state, passage.symbols[index:])
                content = envelope.unseal(keys, partial(diagram.sealed, labels), binding)
                self.charge(PLACE_COST + labels.symbols_used() // 20)
                if content:
                    end = passage.spans[min(index + labels.symbols_used(), len(passage.spans) - 1)][1]
                    reading.layout, reading.mended = passage.layout, passage.layout.mended
                    reading.spans = [(passage.spans[max(0, index - 3)][0], sentence_end(passage.layout, end))]
                    return packing.unpack(*content, clls.rules(compressor).decompress)
        return None
