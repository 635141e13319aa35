"""What one model has sighted in a paste so far, and how those sightings bear on each other."""

from itertools import takewhile

from stego.finding.agenda import CONVINCING_BITS
from stego.finding.layouts import Layout
from stego.finding.paste import Paste
from stego.finding.v2.screening import Sighting

NEAR_PARAGRAPHS = 4
BLAND_BITS = CONVINCING_BITS / 3  # of evidence, which any bland line may show


class Sightings:
    def __init__(self, paste: Paste) -> None:
        self._paste = paste
        self._all: list[tuple[Sighting, float]] = []  # each with its doubt
        self._strengths: dict[tuple[Layout, int], float] = {}  # of each paragraph's first sighting

    def add(self, sighting: Sighting, doubt: float) -> None:
        self._all.append((sighting, doubt))
        self._strengths.setdefault((sighting.layout, sighting.paragraph), sighting.strength)

    def is_claimed(self, sighting: Sighting) -> bool:
        return self._paste.is_claimed(sighting.layout, sighting.offset)

    def strongest(self, count: int) -> list[Sighting]:
        """In the unclaimed text."""
        unclaimed = (seen for seen, _ in self._all if not self.is_claimed(seen))
        return sorted(unclaimed, key=lambda seen: -seen.strength)[:count]

    def has_clear_one(self) -> bool:
        """In the unclaimed text, and beyond what a paste of its length shows by chance."""
        return any(
            max(seen.strength, self._pooled(seen.layout, seen.paragraph)) >= CONVINCING_BITS + seen.layout.chance_bits
            for seen, _ in self._all
            if not self.is_claimed(seen)
        )

    def continued_by(self, sighting: Sighting) -> list[Sighting]:
        """What the same person wrote just before, of which this may be the next part."""
        layout, index = sighting.layout, sighting.paragraph
        return [
            seen
            for seen, _ in self._all[-NEAR_PARAGRAPHS:]
            if seen.layout is layout
            and seen.strength >= BLAND_BITS
            and 0 <= index - seen.paragraph <= NEAR_PARAGRAPHS
            and layout.paragraphs[seen.paragraph].author == layout.paragraphs[index].author
            and (seen.paragraph == index or layout.may_be_parts(seen.paragraph, index))
            and not self.is_claimed(seen)
        ]

    def following(self, layout: Layout, paragraph: int) -> list[tuple[Sighting, float]]:
        """Those in this paragraph and in its author's next two, with their doubts."""
        near = (paragraph, *layout.later_by_author(paragraph)[:2])
        return [(seen, doubt) for seen, doubt in self._all if seen.layout is layout and seen.paragraph in near]

    def evidence_from(self, layout: Layout, paragraph: int) -> float:
        """That a cover begins here. One that shows itself in its later parts vouches for a faint first one."""
        evidence = [self._pooled(layout, paragraph)]
        if not layout.is_long:  # in a short paste, even across parts that show nothing
            evidence += [self._strengths.get((layout, later), 0.0) for later in layout.later_by_author(paragraph)]
        return max(evidence)

    def _pooled(self, layout: Layout, paragraph: int) -> float:
        """The evidence of a paragraph and its author's next ones, as far as each shows some."""
        parts = ((layout, index) for index in (paragraph, *layout.later_by_author(paragraph)))
        strengths = [self._strengths[part] for part in takewhile(lambda part: part in self._strengths, parts)]
        by_chance = layout.chance_bits / 2 * max(0, len(strengths) - 1)  # in a long chat, many a message shows some
        return sum(strengths) - by_chance
