"""One model's search of one paste: screen it, walk from each likely begin, and offer what the walks gather."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from stego.finding.agenda import CONVINCING_BITS, Later, Reading, Task, shortfall
from stego.finding.layouts import Layout
from stego.finding.paste import Paste
from stego.finding.v2.screening import Screen, Sighting
from stego.finding.v2.sightings import Sightings
from stego.finding.v2.stretches import Stretch, stretch_around
from stego.finding.v2.tree import Tree
from stego.finding.v2.walking import Walk, Walker
from stego.formats.v2.bits import SERIAL_BYTES
from stego.formats.v2.envelope import HEAD_BYTES
from stego.formats.v2.text import Sentence
from stego.methods.base import Coding

WEIGHED_SIGHTINGS = 3
CONTINUATION_DOUBT = 1.5  # that a cover begins where another seems to go on
KEYED_PRIORITY = 9.0  # a walk that the key has vouched for costs no derivation, and goes before the others
LUCKY_PRIORITY = 1.0  # the same for mends after an unlikely begin, which the key may have passed by chance
SUPERSEDED_DOUBT = 8.0  # of a mend without the key, at a begin that the key has since vouched for
SERIAL_DETOUR = 2.0  # with a serial the key cannot tell begins apart, so all are walked straight through first
# One wrong key in 256 passes the check byte, so only the first and likeliest readings are believed.
TRUSTED_HEADS = 3
TRUSTED_DOUBT = 1.25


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
    evidence: float


class Search:
    def __init__(self, paste: Paste, tree: Tree, serials: list[bytes], may_mend: bool = True) -> None:
        self._paste, self._tree, self._may_mend = paste, tree, may_mend
        self.model = tree.model
        self.serials = serials if self.model.info.has_serial else [b""]
        self.sightings = Sightings(paste)
        self._screen, self._walker = Screen(paste, tree), Walker(paste, tree)
        self._vouched: set[tuple[Layout, int]] = set()  # begins
        self._offered: set[tuple[Layout, int, int, bool, int]] = set()  # two ways may lead to the same bytes
        self._first_heads: list[bytes] = []  # that were offered, since the last secret
        self._begun: dict[tuple[Layout, int, Coding, bytes], float] = {}  # with the least doubt so far
        self._screened: set[tuple[Layout, int, int]] = set()
        self._endings: list[tuple[Walk, Ending]] = []

    def start(self) -> Task:
        for layout, doubt in self._paste.layouts(self.model.knows):
            yield Later(doubt, self._screen_layout(layout, doubt))

    def likeliest_stretch(self) -> Stretch | None:
        """Of the unclaimed text, what reads most like a cover of this model's."""
        strongest = self.sightings.strongest(WEIGHED_SIGHTINGS)
        stretches = (stretch_around(seen, self._paste, self._tree) for seen in strongest)
        return max(stretches, key=lambda stretch: (stretch.is_convincing, stretch.is_whole, stretch), default=None)

    def first_ending(self) -> Ending | None:
        """Of the most evident walk that had the right key, unless its cover has opened by another way."""
        endings = (
            ending
            for walk, ending in self._endings
            if not self._is_done(walk) and walk.payload()[:HEAD_BYTES] not in self._paste.opened_heads
        )
        return max(endings, key=lambda ending: ending.evidence, default=None)

    def _screen_layout(self, layout: Layout, doubt: float) -> Task:
        if self._paste.has_room():
            if opening := self._screen.opening(layout):
                yield Later(doubt, self._start_walks(opening, [], doubt))
            for paragraph in self._screen.paragraphs(layout):
                yield Later(doubt + 1.0, self._screen_from(layout, paragraph, 0, doubt))

    def _screen_from(self, layout: Layout, paragraph: int, sentence: int, doubt: float) -> Task:
        if (layout, paragraph, sentence) in self._screened:
            return
        self._screened.add((layout, paragraph, sentence))
        sighting = self._screen.look(layout, paragraph, sentence)
        if sighting is None:
            return
        earlier = self.sightings.continued_by(sighting)
        own_doubt = doubt + self._screen.doubt(sighting)
        self.sightings.add(sighting, own_doubt)
        if not sentence and layout.is_long and sighting.strength >= CONVINCING_BITS:
            # The budget may not reach every short message, so those beside a sighting go first.
            for other in layout.by_author(paragraph, paragraph - 2, paragraph + 3):
                yield Later(doubt + 0.5, self._screen_from(layout, other, 0, doubt))
        yield Later(doubt + 5.0, self._screen_from(layout, paragraph, sighting.end, doubt))
        yield Later(own_doubt + CONTINUATION_DOUBT * bool(earlier), self._start_walks(sighting, earlier, own_doubt))

    def _start_walks(self, sighting: Sighting, earlier: list[Sighting], doubt: float) -> Task:
        """If the text before has opened meanwhile, this is a new cover and not the rest of that one."""
        continues = any(not self.sightings.is_claimed(seen) for seen in earlier)
        for offset, more in sighting.begins(self._paste):
            more += CONTINUATION_DOUBT * continues * (2 if more else 1)
            if self.model.info.has_serial:
                # A try costs no derivation here, and a first sentence that carries nothing is as good as none.
                sentence = sighting.layout.sentence_at(offset, sighting.layout.paragraph_at(offset))
                if not (sentence and self.model.may_write(sentence.spelling) or more < 1):
                    continue
                more /= 3
            for walk in self._walks(sighting, offset, doubt + more):
                yield self._later(walk, self._begin(walk))

    def _after_secret(self, walk: Walk) -> Task:
        """What was taken for the next part of this cover may be a new one after all."""
        for sighting, doubt in self.sightings.following(walk.layout, walk.layout.paragraph_at(walk.offset - 1)):
            yield Later(doubt, self._start_walks(sighting, [], doubt))

    def _walks(self, sighting: Sighting, offset: int, doubt: float) -> list[Walk]:
        layout, walks = sighting.layout, []
        start = (layout.paragraph_at(offset), offset, self._tree.root, ((offset, offset),))
        for number, serial in enumerate(self.serials):
            is_optimal = len(serial) > SERIAL_BYTES
            codings = [(coding, 0.0) for coding in self._tree.optimal_codings] if is_optimal else sighting.codings()
            for coding, more in codings:
                walks.append(Walk(layout, coding, serial, *start, doubt + more + number / 4, sighting.strength))
        return walks

    def _begin(self, walk: Walk) -> Task:
        mark = (walk.layout, walk.offset, walk.coding, walk.serial)
        if walk.doubt < self._begun.get(mark, math.inf) - 1.0:
            self._begun[mark] = walk.doubt
            yield from self._follow(walk)

    def _follow(self, walk: Walk) -> Task:
        """Until there are enough bytes to try the key on, or the text gives out."""
        if self._is_done(walk):
            return
        while not walk.has(walk.wanted):
            choices = self._walker.choices(walk)
            if not choices:
                yield from () if self._walker.is_spent else self._give_out(walk)
                return
            if self._may_mend and (doubt := self._walker.slip_doubt(walk)) is not None:
                suspect = replace(walk, doubt=walk.doubt + doubt + SERIAL_DETOUR * bool(walk.serial))
                yield self._later(suspect, self._mend(suspect), is_dear=True, is_mend=True)
            for other in choices[1:]:
                is_detour = walk.serial and walk.last and other.paragraph == walk.paragraph
                other = replace(other, doubt=other.doubt + SERIAL_DETOUR * bool(is_detour))
                yield self._later(other, self._follow(other))
            if choices[0].rank > walk.rank:
                yield self._later(choices[0], self._follow(choices[0]))
                return
            walk = choices[0]
        yield self._later(walk, self._offer(walk), is_dear=True)

    def _mend(self, walk: Walk) -> Task:
        # Once the key has vouched for a begin, the walk that it vouched for does the mending.
        is_superseded = not walk.has_key and not walk.serial and (walk.layout, walk.begin) in self._vouched
        if self._is_done(walk):
            return
        if is_superseded and walk.doubt < SUPERSEDED_DOUBT:
            yield Later(SUPERSEDED_DOUBT, self._mend(replace(walk, doubt=SUPERSEDED_DOUBT)))
            return
        for mended, spelling in self._walker.mends(walk):
            yield self._later(mended, self._follow_mend(mended, spelling))

    def _follow_mend(self, walk: Walk, spelling: str) -> Task:
        if self._is_done(walk):
            return
        past, further = self._walker.through_mend(walk, spelling)
        for mended, again in further:
            mended = replace(mended, doubt=mended.doubt + 0.5)
            yield self._later(mended, self._follow_mend(mended, again))
        if past:
            yield from self._follow(past)

    def _offer(self, walk: Walk, is_last: bool = False) -> Task:
        payload = walk.payload()
        head, mark = payload[:HEAD_BYTES], (walk.layout, walk.begin, walk.offset, is_last, hash(payload))
        if head != (walk.head or head) or mark in self._offered or self._is_done(walk):
            return
        self._offered.add(mark)
        if len(self._first_heads) < TRUSTED_HEADS and head not in self._first_heads:
            self._first_heads.append(head)
        reading = PayloadReading(self.model, walk.layout, head, list(walk.spans), walk.mended, payload)
        yield reading
        if self._is_done(walk):
            self._first_heads.clear()
            yield from self._after_secret(walk)
            return
        if not reading.size:
            return
        if not walk.has_key and walk.before_head:
            # The turns that were passed on the way here have become worth taking.
            again = self._vouched_for(walk.before_head, head)
            yield self._later(again, self._follow(again))
        walk = replace(self._vouched_for(walk, head), wanted=reading.size)
        if not (is_last or walk.has(reading.size)):
            yield from self._follow(walk)
        elif head in self._first_heads:
            self._record(walk)

    def _vouched_for(self, walk: Walk, head: bytes) -> Walk:
        """What made the begin doubtful no longer counts for much, unless all that the key saw was the serial."""
        self._vouched.add((walk.layout, walk.begin))
        return replace(walk, head=head, doubt=walk.doubt if walk.has_key or walk.serial else walk.doubt / 3)

    def _give_out(self, walk: Walk) -> Task:
        if walk.has_key:
            yield from self._offer(walk, is_last=True)
        elif walk.has(HEAD_BYTES) and walk.last:  # too short for a secret, but the key can tell that a part is missing
            yield self._later(replace(walk, doubt=walk.doubt + 2.0), self._offer(walk, is_last=True), is_dear=True)

    def _record(self, walk: Walk) -> None:
        if walk.doubt + walk.weakness / 6 > TRUSTED_DOUBT or walk.mended or not walk.last:
            return
        unread = walk.layout.sentence_at(walk.last.end, walk.layout.paragraph_at(walk.last.start))
        is_cut = any(sentence and not sentence.has_stop for sentence in (walk.last, unread))
        self._endings.append((walk, Ending(not walk.has(walk.wanted), is_cut, walk.misfit, walk.evidence)))

    def _is_done(self, walk: Walk) -> bool:
        return self._paste.is_claimed(walk.layout, walk.begin)

    def _later(self, walk: Walk, task: Task, is_dear: bool = False, is_mend: bool = False) -> Later:
        if walk.serial:  # the key vouches for the serial, and so for every walk alike
            return Later(walk.rank + walk.weakness / 2 * (not walk.has_key), task)
        if walk.has_key:
            may_be_luck = (is_mend or walk.mended) and [walk.head] != self._first_heads[:1]
            return Later(walk.rank - (LUCKY_PRIORITY if may_be_luck else KEYED_PRIORITY), task)
        # Until it needs a key or a mend, a walk may yet find more evidence, and in a short paste looking costs little.
        weight = 1.0 if is_dear else min(0.5, 0.1 + walk.layout.chance_bits / 20)
        evidence = self.sightings.evidence_from(walk.layout, walk.layout.paragraph_at(walk.begin))
        weakness = min(walk.weakness, shortfall(evidence - walk.layout.chance_bits))
        return Later(walk.doubt + weakness * weight, task)
