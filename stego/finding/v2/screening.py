"""A first look for format 2: which stretches of a paste read like a model's own, and where their covers may begin."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from stego.finding import begins
from stego.finding.agenda import CONVINCING_BITS
from stego.finding.layouts import FEW_PARAGRAPHS, FEW_PARTS_BITS, Layout
from stego.finding.paste import Paste
from stego.finding.v2.tree import Tree
from stego.formats.v2.envelope import SMALLEST
from stego.formats.v2.text import Sentence
from stego.methods.base import Coding

FAINTEST_BITS = 2.0  # of evidence, for a stretch to be worth a guess
OWN_SENTENCE_BITS = -2.0  # a sentence with less evidence than this is more likely the sender's own
CLOSE_BITS = 4.0  # within which another coding is tried as well as the best
MOST_OWN = 4  # sentences in a row that the sender wrote, or that stand before the cover
MOST_EARLIER_PARTS = 6
WEIGHED_SENTENCES = 8
WHOLE_BYTES = 25  # a paragraph with room for so many is likely to be a whole cover
MOST_SIGHTINGS = 300  # a text that repeats itself costs no reading, and would give thousands
MEASURED_CHARACTERS = 2_000  # of a paragraph
SCREENED_CHARACTERS = 250  # that a paragraph is expected to cost


@dataclass(frozen=True)
class Sighting:
    """Sentences of one paragraph that the model seems to have written."""

    layout: Layout
    paragraph: int
    first: int  # among the paragraph's sentences
    end: int
    evidence: dict[Coding, float]

    @property
    def offset(self) -> int:
        return self.layout.sentences[self.paragraph][self.end - 1].start

    @property
    def strength(self) -> float:
        return max(self.evidence.values())

    def codings(self) -> list[tuple[Coding, float]]:
        """Those worth trying, each with its doubt."""
        gaps = ((coding, self.strength - bits) for coding, bits in self.evidence.items())
        return [(coding, gap + (coding != Coding()) / 4) for coding, gap in gaps if gap <= CLOSE_BITS]

    def begins(self, paste: Paste) -> Iterator[tuple[int, float]]:
        """Offsets and doubts. The sender's own sentences may come first, and so may parts too short to tell."""
        earlier = self._earlier_paragraphs(paste)
        parts = list(takewhile(lambda index: self.layout.may_be_parts(index, self.paragraph), earlier))
        # Where a paste is little but parts, its first is the likeliest begin.
        first_part = parts[-1] if parts and not self.layout.is_long else None
        for offset, doubt in self._begins_within():
            yield offset, doubt + 1.25 * (first_part is not None)
        for distance, index in enumerate(earlier):
            doubt = 0.25 if index == first_part else 1.5 + distance / 2 + (index not in parts)
            for sentence in self.layout.sentences[index][:1]:
                yield sentence.start, doubt
                yield self.layout.paragraphs[index].start, doubt + 1.0

    def _begins_within(self) -> Iterator[tuple[int, float]]:
        sentences = self.layout.sentences[self.paragraph]
        for index in range(max(0, self.first - MOST_OWN), min(self.first + 2, len(sentences))):
            doubt = 1.25 if index else 0.0
            yield sentences[index].start, doubt
            if index <= self.first:
                yield from ((offset, doubt + more) for offset, more in begins.inside(self.layout, sentences[index]))
        if self.first > MOST_OWN:
            yield sentences[0].start, 1.0
        yield from begins.in_label(self.layout, self.paragraph)

    def _earlier_paragraphs(self, paste: Paste) -> list[int]:
        """By the same author, the nearest first, and no further back than a cover that has opened."""
        own = reversed(self.layout.by_author(self.paragraph, self.paragraph - 29, self.paragraph))
        unclaimed = takewhile(lambda index: not paste.has_claim(self.layout, index), own)
        return list(unclaimed)[:MOST_EARLIER_PARTS]


class Screen:
    def __init__(self, paste: Paste, tree: Tree) -> None:
        self._paste, self._tree = paste, tree
        self._budget = paste.effort.budget(tree.model.search_characters, seconds=1.0)
        self._sightings = paste.effort.budget(MOST_SIGHTINGS, seconds=0.3)
        self._whole_characters = WHOLE_BYTES * tree.model.characters_per_byte

    def paragraphs(self, layout: Layout) -> list[int]:
        """Those that the model may have had a hand in. If the budget is too small for all, the likeliest come first."""
        lengths = [self._writable_length(sentences) for sentences in layout.sentences]
        fewest = 3 * layout.chance_bits  # characters; in a long chat, a shorter stretch could never stand out
        longest = sorted((at for at, length in enumerate(lengths) if length > fewest), key=lambda at: -lengths[at])
        affordable = int(self._budget.left // SCREENED_CHARACTERS) + 1
        # Parts are screened in order, so that each is known to continue the one before.
        return (
            sorted(longest[:affordable], key=lambda at: (lengths[at] < self._whole_characters, at))
            + longest[affordable:]
        )

    def opening(self, layout: Layout) -> Sighting | None:
        """The start of a paste that seems to be only a cover's many parts, however little the first one shows."""
        firsts = [sentence for sentences in layout.sentences[:FEW_PARAGRAPHS] for sentence in sentences[:2]]
        if len(layout.paragraphs) <= FEW_PARAGRAPHS or not layout.sentences[0] or self._strangeness(firsts) > 0.25:
            return None
        looks = (self.look(layout, paragraph, 0) for paragraph in range(FEW_PARAGRAPHS))
        if (seen := next(filter(None, looks), None)) is None:
            return None
        sure = CONVINCING_BITS + layout.chance_bits
        return Sighting(layout, 0, 0, 1, {coding: bits + sure for coding, bits in seen.evidence.items()})

    def _writable_length(self, sentences: list[Sentence]) -> int:
        length = 0
        for sentence in sentences:
            length += len(sentence.spelling) * self._tree.model.may_write(sentence.spelling)
            if length > MEASURED_CHARACTERS:
                break
        return length

    def doubt(self, sighting: Sighting) -> float:
        """That the sighting is of this model's cover, from its rivals and from the text after it."""
        layout, index = sighting.layout, sighting.paragraph
        following = layout.sentences[index][sighting.first : sighting.first + WEIGHED_SENTENCES]
        strangeness = own_strangeness = self._strangeness(following)
        if strangeness and not layout.is_long:  # an own sentence weighs little against many parts
            parts = (later for later in layout.later_by_author(index) if layout.may_be_parts(index, later))
            following += [sentence for part in parts for sentence in layout.sentences[part][:2]]
            strangeness = min(strangeness, self._strangeness(following))
        # Bland text suits a weak model as well as its own does, but then it suits a stronger one better.
        rate = self._tree.model.rate
        rivalry = self._paste.rivalry(layout, index, rate)
        if not own_strangeness or sighting.strength >= CONVINCING_BITS:
            self._paste.note_rate(layout, index, rate)
        # In a long chat some short message suits any model.
        is_short = layout.paragraphs[index].end - layout.paragraphs[index].start < self._whole_characters
        chance = is_short * max(0.0, layout.chance_bits - FEW_PARTS_BITS) / 6
        return rivalry + 3.0 * strangeness + chance + 1.5 * self._is_too_short(sighting)

    def _strangeness(self, sentences: list[Sentence]) -> float:
        """The share of them that have a word which the model lacks."""
        return sum(not self._tree.model.may_write(sentence.spelling) for sentence in sentences) / len(sentences)

    def _is_too_short(self, sighting: Sighting) -> bool:
        """For a whole cover, with nothing after it that could be its next part."""
        layout, index = sighting.layout, sighting.paragraph
        length = layout.paragraphs[index].end - layout.sentences[index][sighting.first].start
        model = self._tree.model
        if model.info.has_serial or length >= 0.75 * SMALLEST * model.characters_per_byte:
            return False
        later = range(index + 1, min(len(layout.paragraphs), index + 1 + MOST_EARLIER_PARTS))
        return not any(layout.may_be_parts(index, other) for other in later)

    def look(self, layout: Layout, paragraph: int, start: int) -> Sighting | None:
        """The first sighting from sentence number `start` on."""
        sighting = None if self._sightings.is_spent else self._look(layout, paragraph, start)
        self._sightings.spend(sighting is not None)
        return sighting

    def _look(self, layout: Layout, paragraph: int, start: int) -> Sighting | None:
        sentences = layout.sentences[paragraph]
        step, read_to = self._tree.root, start
        first, sums = start, Counter[Coding]()
        best: Sighting | None = None
        for index in range(start, len(sentences)):
            if self._paste.is_claimed(layout, sentences[index].start):
                step, read_to = self._tree.root, index + 1
                continue
            if not self._tree.model.may_write(sentences[index].spelling):
                continue
            if index - read_to > MOST_OWN:
                step, read_to, sums = self._tree.root, index, Counter()
            for sentence in sentences[read_to : index + 1]:
                if (following := self._tree.read(step, sentence.spelling, self._budget)) is None:
                    return best
                step = following
            read_to = index + 1
            first = first if sums else index
            # Adding counters drops the sums that fall to zero, so this keeps the best run that ends here.
            sums += Counter({coding: step.evidence[coding] for coding in self._tree.codings if coding in step.evidence})
            strength = max(sums.values(), default=0.0)
            if strength > (best.strength if best else FAINTEST_BITS + layout.chance_bits / 3):
                best = Sighting(layout, paragraph, first, read_to, dict(sums))
            if strength >= CONVINCING_BITS + layout.chance_bits:
                break
        return best
