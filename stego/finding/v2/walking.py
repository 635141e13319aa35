"""Finding covers in format 2: from each likely begin, walk through the sentences and gather their bits.

Two things are uncertain on the way: whether a sentence that fits is the sender's own, and whether the next paragraph
belongs to the cover. A walk takes the likelier choice, and leaves the other on the agenda.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from stego.finding.agenda import CONVINCING_BITS, Later, Reading, Task, shortfall
from stego.finding.layouts import Layout
from stego.finding.paste import Paste, Span
from stego.finding.v2.screening import OWN_SENTENCE_BITS, Screen, Sighting
from stego.finding.v2.tree import Step, Tree
from stego.formats import coder
from stego.formats.v2.bits import SERIAL_BYTES, Bits, Whitening
from stego.formats.v2.envelope import HEAD_BYTES
from stego.formats.v2.text import Sentence
from stego.methods.base import Coding

MOST_STEPS = 8_000  # sentences that all of a model's walks may pass, read before or not
MOST_IDLE = 10  # sentences in a row that carry nothing
MOST_SKIPPED = 20  # paragraphs in a row, those of other speakers aside
TRUSTED_DOUBT = 1.5
NEAR_PARAGRAPHS = 4
CONTINUATION_DOUBT = 3.0  # that a cover begins where another seems to go on
LOOK_AHEAD = 3  # sentences, to judge a paragraph by
FIRST_OFFER_BYTES = 12  # a few more than a key needs, so that there is evidence enough to spend a derivation on


@dataclass
class PayloadReading(Reading):
    payload: bytes = b""
    # The key's holder sets this to the payload's whole size, as far as they can tell, if the check byte fits their key.
    size: int = 0


class Ending(NamedTuple):
    """How a walk ended that had the right key and gave no secret."""

    is_short: bool
    is_cut: bool  # in mid-sentence
    misfit: Sentence | None


@dataclass(frozen=True)
class Walk:
    layout: Layout
    coding: Coding
    serial: bytes
    paragraph: int
    offset: int
    step: Step
    doubt: float
    wanted: int  # bytes, before it is worth trying the key
    sighted: float  # the evidence that led to this walk
    has_key: bool = False
    spans: tuple[Span, ...] = ()
    bits: Bits = Bits()
    evidence: float = 0.0
    idle: int = 0
    skipped: int = 0
    last: Sentence | None = None  # that carried
    misfit: Sentence | None = None  # the first since any carried

    def payload(self) -> bytes:
        head, rest = self.serial[:SERIAL_BYTES], self.serial[SERIAL_BYTES:]
        carried = self.bits.whole_bytes()
        return head + (coder.xor(rest, carried) if self.coding.optimal else carried)

    @property
    def weakness(self) -> float:
        """The doubt that this is a cover at all. A short part shows little evidence, and its walk may find more."""
        return shortfall(max(self.evidence, self.sighted))

    def has(self, size: int) -> bool:
        return min(len(self.serial), SERIAL_BYTES) + self.bits.length // 8 >= size


class Search:
    """One model's search of one paste."""

    def __init__(self, paste: Paste, tree: Tree, serials: list[bytes]) -> None:
        self._paste, self._tree = paste, tree
        self.model = tree.model
        self.serials = serials if self.model.info.has_serial else [b""]
        self._walking = paste.effort.budget(self.model.search_characters, seconds=1.0)
        self._steps = paste.effort.budget(MOST_STEPS, seconds=0.5)
        self._screen = Screen(paste, tree)
        self._vouched: dict[bytes, int] = {}  # the size that the key has given, by head
        self._begun: set[tuple[Layout, int, Coding, bytes]] = set()
        self._sightings: list[Sighting] = []
        self._endings: list[tuple[Walk, Ending]] = []

    def start(self) -> Task:
        for layout, doubt in self._paste.layouts(self.model.knows):
            yield Later(doubt, self._screen_layout(layout, doubt))

    def strongest_evidence(self) -> float:
        """In bits, that the unclaimed text holds a cover of this model's at all."""
        unclaimed = (seen for seen in self._sightings if not self._paste.is_claimed(seen.layout, seen.offset))
        strongest = max(unclaimed, key=lambda seen: seen.strength, default=None)
        return self._screen.weigh(strongest) if strongest and strongest.strength > CONVINCING_BITS / 2 else 0.0

    def first_ending(self) -> Ending | None:
        """Of the likeliest walk through unclaimed text that had the right key."""
        unclaimed = (pair for pair in self._endings if not self._paste.is_claimed(pair[0].layout, pair[0].spans[0][0]))
        return next((ending for _, ending in unclaimed), None)

    def _screen_layout(self, layout: Layout, doubt: float) -> Task:
        if self._paste.has_room():
            for paragraph in self._screen.paragraphs(layout):
                yield Later(doubt + 1.0, self._screen_from(layout, paragraph, 0, doubt))

    def _screen_from(self, layout: Layout, paragraph: int, sentence: int, doubt: float) -> Task:
        sighting = self._screen.look(layout, paragraph, sentence)
        if sighting is None:
            return
        doubt_of_start = doubt + self._screen.doubt(sighting) + CONTINUATION_DOUBT * self._continues_another(sighting)
        self._sightings.append(sighting)
        yield Later(doubt + 5.0, self._screen_from(layout, paragraph, sighting.end, doubt))
        weakness = shortfall(sighting.strength)
        for offset, begin_doubt in sighting.begins():
            for walk in self._walks(sighting, offset, doubt_of_start + begin_doubt):
                yield Later(walk.doubt + weakness / 2, self._begin(walk))

    def _continues_another(self, sighting: Sighting) -> bool:
        """Whether the same person wrote what looks like an unopened cover just before."""
        speaker = sighting.layout.paragraphs[sighting.paragraph].speaker
        return any(
            seen.layout is sighting.layout
            and 0 <= sighting.paragraph - seen.paragraph <= NEAR_PARAGRAPHS
            and seen.layout.paragraphs[seen.paragraph].speaker == speaker
            and (seen.paragraph == sighting.paragraph or seen.layout.may_be_parts(seen.paragraph, sighting.paragraph))
            and not self._paste.is_claimed(seen.layout, seen.offset)
            for seen in self._sightings[-NEAR_PARAGRAPHS:]
        )

    def _walks(self, sighting: Sighting, offset: int, doubt: float) -> list[Walk]:
        layout, walks = sighting.layout, []
        for number, serial in enumerate(self.serials):
            is_optimal = len(serial) > SERIAL_BYTES
            codings = [(coding, 0.0) for coding in self._tree.optimal_codings] if is_optimal else sighting.codings()
            for coding, more in codings:
                start = (layout.paragraph_at(offset), offset, self._tree.root)
                walks.append(
                    Walk(
                        layout, coding, serial, *start, doubt + more + number / 4, FIRST_OFFER_BYTES, sighting.strength
                    )
                )
        return walks

    def _begin(self, walk: Walk) -> Task:
        mark = (walk.layout, walk.offset, walk.coding, walk.serial)
        if mark not in self._begun:
            self._begun.add(mark)
            yield from self._follow(replace(walk, spans=((walk.offset, walk.offset),)))

    def _follow(self, walk: Walk) -> Task:
        """Until there are enough bytes to try the key on, or the text gives out."""
        if self._paste.is_claimed(walk.layout, walk.spans[0][0]):
            return
        while not walk.has(walk.wanted):
            choices = self._choices(walk) if walk.idle <= MOST_IDLE and self._steps.spend(1) else []
            if not choices:
                yield from self._give_out(walk)
                return
            for other in choices[1:]:
                yield Later(other.doubt, self._follow(other))
            if choices[0].doubt > walk.doubt:
                yield Later(choices[0].doubt, self._follow(choices[0]))
                return
            walk = choices[0]
        yield Later(walk.doubt + (0.0 if walk.has_key else walk.weakness), self._offer(walk))

    def _offer(self, walk: Walk, is_last: bool = False) -> Task:
        if self._paste.is_claimed(walk.layout, walk.spans[0][0]):
            return
        payload = walk.payload()
        reading = PayloadReading(self.model, walk.layout, payload[:HEAD_BYTES], list(walk.spans), payload)
        yield reading
        if not reading.size or self._paste.is_claimed(walk.layout, walk.spans[0][0]):
            return
        self._allow_for(reading)
        # The key has vouched for the begin, so what made that doubtful no longer counts.
        walk = replace(walk, has_key=True, wanted=reading.size, doubt=walk.doubt if walk.has_key else walk.doubt / 3)
        if is_last or len(reading.payload) >= reading.size or walk.has(reading.size):
            self._record(walk)
        else:
            yield from self._follow(walk)

    def _allow_for(self, reading: PayloadReading) -> None:
        """Reading on is no longer in vain: make room for the rest of the cover, and for a wrong turn."""
        more = max(0, reading.size - self._vouched.get(reading.head, 0))
        self._vouched[reading.head] = self._vouched.get(reading.head, 0) + more
        self._walking.allowance += 2.5 * more * self.model.characters_per_byte
        self._steps.allowance += 8 * more

    def _give_out(self, walk: Walk) -> Task:
        if walk.has_key:
            yield from self._offer(walk, is_last=True)
        elif walk.has(HEAD_BYTES) and walk.last:  # too short for a secret, but the key can tell that a part is missing
            yield Later(walk.doubt + walk.weakness + 2.0, self._offer(walk, is_last=True))

    def _record(self, walk: Walk) -> None:
        # One wrong key in 256 passes the check byte, so only the likeliest readings are believed.
        if walk.doubt <= TRUSTED_DOUBT:
            unread = (
                walk.layout.sentence_at(walk.last.end, walk.layout.paragraph_at(walk.last.start)) if walk.last else None
            )
            is_cut = any(sentence and not sentence.has_stop for sentence in (walk.last, unread))
            self._endings.append((walk, Ending(not walk.has(walk.wanted), is_cut, walk.misfit)))

    def _choices(self, walk: Walk) -> list[Walk]:
        """The ways to go one step further, the likeliest first."""
        sentence = walk.layout.sentence_at(walk.offset, walk.paragraph)
        if sentence is None:
            return self._paragraph_choices(walk)
        step = self._tree.read(walk.step, sentence.spelling, self._walking)
        if step is None or self._paste.is_claimed(walk.layout, sentence.start):
            return []
        spans = (*walk.spans[:-1], (walk.spans[-1][0], sentence.end))
        passed = replace(walk, offset=sentence.end, step=step, spans=spans)
        # Before the key has spoken, each idle sentence speaks against this being where a cover begins.
        idle = replace(passed, idle=walk.idle + 1, doubt=walk.doubt + (0.0 if walk.has_key else 0.75))
        if walk.coding not in step.evidence:
            return [replace(idle, misfit=walk.misfit or (sentence if walk.last else None))]
        evidence = step.evidence[walk.coding]
        whitening = Whitening(self.model.variant_bits, walk.serial[:SERIAL_BYTES])
        bits = walk.bits + whitening.carried(step.agreed[walk.coding], walk.bits.length)
        carrying = replace(passed, bits=bits, evidence=walk.evidence + evidence, idle=0, last=sentence)
        odds = evidence - OWN_SENTENCE_BITS
        if not walk.last and odds > 0:  # an opening, a reply or a topic makes the first sentence idle
            return [carrying, replace(idle, doubt=idle.doubt + 0.25 * (1 + walk.idle))]
        return _ordered(carrying, idle, odds)

    def _paragraph_choices(self, walk: Walk) -> list[Walk]:
        layout = walk.layout
        own = layout.paragraphs[layout.paragraph_at(walk.spans[0][0])]
        for index in range(walk.paragraph + 1, len(layout.paragraphs)):
            paragraph = layout.paragraphs[index]
            first = layout.sentence_at(paragraph.start, index)
            is_anothers = own.speaker and paragraph.speaker != own.speaker
            if first and not is_anothers and not self._paste.is_claimed(layout, first.start):
                break
            self._steps.spend(0.1)
        else:
            return []
        if walk.skipped >= MOST_SKIPPED:
            return []
        skipping = replace(walk, paragraph=index, offset=paragraph.end, skipped=walk.skipped + 1)
        if not walk.has_key:
            skipping = replace(skipping, doubt=walk.doubt + 0.25)
        taking = replace(walk, paragraph=index, offset=first.start, skipped=0)
        taking = replace(taking, spans=(*walk.spans, (first.start, first.start)))
        if not (walk.has_key or layout.may_be_parts(layout.paragraph_at(walk.spans[-1][0]), index)):
            taking = replace(taking, doubt=walk.doubt + 2.0)
        choices = _ordered(taking, skipping, self._odds(taking) - 4.0 * (paragraph.quoted != own.quoted))
        if (offset := layout.after_label(index)) > first.start:
            choices.append(replace(taking, offset=offset, doubt=walk.doubt + 0.5))
        return choices

    def _odds(self, walk: Walk) -> float:
        """In bits, that the paragraph which the walk is about to enter belongs to its cover."""
        odds, offset, step = 2.0, walk.offset, walk.step
        for _ in range(LOOK_AHEAD):
            sentence = walk.layout.sentence_at(offset, walk.paragraph)
            following = sentence and self._tree.read(step, sentence.spelling, self._walking)
            if not (sentence and following) or odds > 8:
                break
            odds += max(-3.0, following.evidence.get(walk.coding, -3.0))
            offset, step = sentence.end, following
        return odds


def _ordered(yes: Walk, no: Walk, odds: float) -> list[Walk]:
    """The likelier first. The other gains doubt, but never so much that it would not be tried."""
    likelier, other = (yes, no) if odds > 0 else (no, yes)
    return [likelier, replace(other, doubt=other.doubt + min(3.5, 0.5 + abs(odds) / 5))]
