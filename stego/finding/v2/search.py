"""One model's search of one paste: screen it, walk from each likely begin, and offer what the walks gather."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from stego.finding.agenda import CONVINCING_BITS, Later, Reading, Task
from stego.finding.layouts import Layout
from stego.finding.paste import Paste
from stego.finding.v2.screening import Screen, Sighting
from stego.finding.v2.tree import Tree
from stego.finding.v2.walking import Walk, Walker
from stego.formats.v2.bits import SERIAL_BYTES
from stego.formats.v2.envelope import HEAD_BYTES
from stego.formats.v2.text import Sentence
from stego.methods.base import Coding

NEAR_PARAGRAPHS = 4
CONTINUATION_DOUBT = 1.5  # that a cover begins where another seems to go on
KEYED_PRIORITY = 9.0  # a walk that the key has vouched for costs no derivation, and goes before the others
SERIAL_DETOUR = 2.0  # with a serial the key cannot tell begins apart, so all are walked straight through first
TRUSTED_DOUBT = 1.25  # one wrong key in 256 passes the check byte, so only the likeliest readings are believed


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


class Search:
    def __init__(self, paste: Paste, tree: Tree, serials: list[bytes], may_mend: bool = True) -> None:
        self._paste, self._tree, self._may_mend = paste, tree, may_mend
        self.model = tree.model
        self.serials = serials if self.model.info.has_serial else [b""]
        self._screen, self._walker = Screen(paste, tree), Walker(paste, tree)
        self._sizes: dict[bytes, int] = {}  # the largest that the key has given, by head
        self._heads: dict[tuple[Layout, int], bytes] = {}  # that the key has vouched for, by begin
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
        """Of the most evident walk through unclaimed text that had the right key."""
        unclaimed = (pair for pair in self._endings if not self._paste.is_claimed(pair[0].layout, pair[0].begin))
        return max(unclaimed, key=lambda pair: pair[0].evidence, default=(None, None))[1]

    def _screen_layout(self, layout: Layout, doubt: float) -> Task:
        if self._paste.has_room():
            for paragraph in self._screen.paragraphs(layout):
                yield Later(doubt + 1.0, self._screen_from(layout, paragraph, 0, doubt))

    def _screen_from(self, layout: Layout, paragraph: int, sentence: int, doubt: float) -> Task:
        sighting = self._screen.look(layout, paragraph, sentence)
        if sighting is None:
            return
        earlier = self._continued(sighting)
        self._sightings.append(sighting)
        yield Later(doubt + 5.0, self._screen_from(layout, paragraph, sighting.end, doubt))
        doubt += self._screen.doubt(sighting)
        yield Later(doubt + CONTINUATION_DOUBT * bool(earlier), self._start_walks(sighting, earlier, doubt))

    def _start_walks(self, sighting: Sighting, earlier: list[Sighting], doubt: float) -> Task:
        """If the text before has opened meanwhile, this is a new cover and not the rest of that one."""
        continues = any(not self._paste.is_claimed(seen.layout, seen.offset) for seen in earlier)
        for offset, more in sighting.begins():
            more += CONTINUATION_DOUBT * continues * (2 if more else 1)
            if self.model.info.has_serial:
                # A try costs no derivation here, and a first sentence that carries nothing is as good as none.
                sentence = sighting.layout.sentence_at(offset, sighting.layout.paragraph_at(offset))
                if not (sentence and self.model.may_write(sentence.spelling) or more < 1):
                    continue
                more /= 3
            for walk in self._walks(sighting, offset, doubt + more):
                yield self._later(walk, self._begin(walk))

    def _continued(self, sighting: Sighting) -> list[Sighting]:
        """What the same person wrote just before, of which this may be the next part."""
        layout, index = sighting.layout, sighting.paragraph
        return [
            seen
            for seen in self._sightings[-NEAR_PARAGRAPHS:]
            if seen.layout is layout
            and 0 <= index - seen.paragraph <= NEAR_PARAGRAPHS
            and layout.paragraphs[seen.paragraph].author == layout.paragraphs[index].author
            and (seen.paragraph == index or layout.may_be_parts(seen.paragraph, index))
            and not self._paste.is_claimed(layout, seen.offset)
        ]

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
        if mark not in self._begun:
            self._begun.add(mark)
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
                yield self._later(suspect, self._mend(suspect))
            for other in choices[1:]:
                other = replace(other, doubt=other.doubt + SERIAL_DETOUR * bool(walk.serial and walk.last))
                yield self._later(other, self._follow(other))
            if choices[0].doubt > walk.doubt:
                yield self._later(choices[0], self._follow(choices[0]))
                return
            walk = choices[0]
        yield self._later(walk, self._offer(walk), is_offer=True)

    def _mend(self, walk: Walk) -> Task:
        is_vouched_for = (walk.layout, walk.begin) in self._heads and self._walker.is_within(walk, HEAD_BYTES - 1)
        if not (is_vouched_for or self._is_done(walk)):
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
        head = payload[:HEAD_BYTES]
        # Once the key knows the first bytes from this begin, a mend that changes them is wrong.
        is_refuted = walk.mended and self._heads.get((walk.layout, walk.begin), head) != head
        if is_refuted or self._is_done(walk):
            return
        reading = PayloadReading(self.model, walk.layout, head, list(walk.spans), walk.mended, payload)
        yield reading
        if not reading.size or self._is_done(walk):
            return
        self._heads[walk.layout, walk.begin] = head
        if not walk.mended and reading.size > self._sizes.get(head, 0):
            self._walker.allow_for(reading.size - self._sizes.get(head, 0))
            self._sizes[head] = reading.size
        # What made the begin doubtful no longer counts for much, unless all that the key saw was the serial.
        doubt = walk.doubt if walk.has_key or walk.serial else walk.doubt / 3
        walk = replace(walk, has_key=True, wanted=reading.size, doubt=doubt)
        if is_last or walk.has(reading.size):
            self._record(walk)
        else:
            yield from self._follow(walk)

    def _give_out(self, walk: Walk) -> Task:
        if walk.has_key:
            yield from self._offer(walk, is_last=True)
        elif walk.has(HEAD_BYTES) and walk.last:  # too short for a secret, but the key can tell that a part is missing
            yield self._later(replace(walk, doubt=walk.doubt + 2.0), self._offer(walk, is_last=True), is_offer=True)

    def _record(self, walk: Walk) -> None:
        if walk.doubt + walk.weakness / 6 > TRUSTED_DOUBT or walk.mended or not walk.last:
            return
        unread = walk.layout.sentence_at(walk.last.end, walk.layout.paragraph_at(walk.last.start))
        is_cut = any(sentence and not sentence.has_stop for sentence in (walk.last, unread))
        self._endings.append((walk, Ending(not walk.has(walk.wanted), is_cut, walk.misfit)))

    def _is_done(self, walk: Walk) -> bool:
        return self._paste.is_claimed(walk.layout, walk.begin)

    def _later(self, walk: Walk, task: Task, is_offer: bool = False) -> Later:
        if walk.serial:  # the key vouches for the serial, and so for every walk alike
            return Later(walk.doubt + walk.weakness / 2 * (not walk.has_key), task)
        if walk.has_key or (walk.mended and (walk.layout, walk.begin) in self._heads):
            return Later(walk.doubt - KEYED_PRIORITY, task)
        # Until it makes an offer, a walk may yet find more evidence.
        return Later(walk.doubt + walk.weakness * (1.0 if is_offer else 0.5), task)
