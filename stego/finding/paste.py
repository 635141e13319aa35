"""Pasted text: its layouts, and which parts of it have already given their secret."""

from collections.abc import Callable, Iterable

from stego.finding import layouts, unwrapping
from stego.finding.effort import Effort
from stego.finding.layouts import Layout

SMALL_PASTE = 50_000  # characters; a larger one is laid out in the likeliest ways only
SHORTEST_COVER = 50  # letters and marks
CLOSE_RATES = 0.35  # bits a character, by which the usual rates of two models may differ without telling

Span = tuple[int, int]  # offsets in a layout


class Paste:
    def __init__(self, raw: str, derivation_seconds: float) -> None:
        self.effort = Effort(derivation_seconds, len(raw))
        self._lines = unwrapping.lines(raw)
        self.layout = layouts.by_fullness(self._lines)
        self._layouts = [(self.layout, 0.0)]
        if (unfolded := layouts.unfolded(self._lines)) is not self._lines:
            _add(self._layouts, layouts.by_fullness(unfolded), 0.5)
        if len(raw) <= SMALL_PASTE:
            is_cut = not self.layout.is_long and layouts.is_cut_into_messages(self._lines)
            _add(self._layouts, layouts.by_stops(self._lines), -0.5 if is_cut else 2.0)
            _add(self._layouts, layouts.by_line(self._lines), 2.0)
        self._claimed: list[tuple[int, int]] = []  # places
        self.opened_heads: set[bytes] = set()
        self._rates: set[tuple[int, int, float]] = set()  # places, and the bits a character that some model needs there

    def layouts(self, knows: Callable[[str], bool]) -> list[tuple[Layout, float]]:
        """Each with its doubt. `knows` says which folded words exist, for joining those that a line break split."""
        found = list(self._layouts)
        if (mended := layouts.mended(self._lines, knows)) is not self._lines:
            _add(found, layouts.by_fullness(mended), 0.5)
        return found

    def texts(self) -> list[str]:
        return list(dict.fromkeys(layout.text for layout, _ in self._layouts))

    def claim(self, layout: Layout, spans: Iterable[Span]) -> None:
        self._claimed += [(layout.place(start), layout.place(end)) for start, end in spans]

    def is_claimed(self, layout: Layout, offset: int) -> bool:
        if not self._claimed:
            return False
        place = layout.place(offset)
        return any(start <= place < end for start, end in self._claimed)

    def has_claim(self, layout: Layout, paragraph: int) -> bool:
        if not self._claimed:
            return False
        first, last = layout.places(paragraph)
        return any(start < last and first < end for start, end in self._claimed)

    def rivalry(self, layout: Layout, paragraph: int, rate: float) -> float:
        """The doubt that a model which needs so many bits a character wrote this paragraph, if another needs fewer."""
        first, last = layout.places(paragraph)
        best = min((other for start, end, other in self._rates if start < last and first < end), default=rate)
        return min(5.0, max(0.0, 18 * (rate - best - CLOSE_RATES)))

    def note_rate(self, layout: Layout, paragraph: int, rate: float) -> None:
        first, last = layout.places(paragraph)
        self._rates.add((first, last, rate))

    def has_room(self) -> bool:
        """Whether enough is unclaimed to hold a cover."""
        claimed = sum(end - start for start, end in self._claimed)
        return not claimed or self.layout.place(len(self.layout.text)) - claimed >= SHORTEST_COVER


def _add(found: list[tuple[Layout, float]], layout: Layout, doubt: float) -> None:
    if all((layout.text, layout.paragraphs) != (other.text, other.paragraphs) for other, _ in found):
        found.append((layout, doubt))
