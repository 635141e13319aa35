"""Walking through a paste's sentences and gathering their bits.

Three things are uncertain on the way: whether a sentence that fits is the sender's own, whether the next paragraph
belongs to the cover, and whether a sentence has a slip in it. Each step offers its choices, the likeliest first.
"""

from dataclasses import dataclass, replace

from stego.finding.agenda import shortfall
from stego.finding.layouts import Layout
from stego.finding.paste import Paste, Span
from stego.finding.v2.mending import MOST_SLIPS, Mender
from stego.finding.v2.screening import OWN_SENTENCE_BITS
from stego.finding.v2.tree import Step, Tree
from stego.formats import coder
from stego.formats.v2.bits import SERIAL_BYTES, Bits, Whitening
from stego.formats.v2.envelope import HEAD_BYTES
from stego.formats.v2.text import Sentence
from stego.methods.base import Coding

MOST_STEPS = 8_000  # sentences that all of a model's walks may pass, read before or not
ADVANCE_BYTES = 100  # that a walk with a key may read ahead of what it has gathered
MOST_IDLE = 10  # sentences in a row that carry nothing
USUAL_OWN = 2  # sentences that fit, though the sender wrote them
MOST_SKIPPED = 20  # paragraphs in a row, those of other speakers aside
LOOK_AHEAD = 3  # sentences, to judge a paragraph by
CLEAR_ODDS = 8.0  # bits, that a paragraph belongs to the cover
# Doubt that a walk gathers while it finds nothing of its cover, and loses again when it does.
IDLE_STRAYING = 0.3
SKIPPED_STRAYING = 0.4
BITS_PER_STRAYING = 8.0
FAR_STRAYING = 1.0
# A few more than a key needs, so that there is evidence enough to spend a derivation on.
FIRST_OFFER_BYTES = 12


@dataclass(frozen=True)
class Walk:
    layout: Layout
    coding: Coding
    serial: bytes
    paragraph: int
    offset: int
    step: Step
    spans: tuple[Span, ...]
    doubt: float
    sighted: float  # the evidence that led to this walk
    wanted: int = FIRST_OFFER_BYTES  # before it is worth trying the key
    head: bytes = b""  # its first bytes, once the key has vouched for them
    before_head: "Walk | None" = None  # as it was when they last fell short
    bits: Bits = Bits()
    evidence: float = 0.0
    straying: float = 0.0
    idle: int = 0
    passed_over: int = 0  # sentences that fit, taken for the sender's own
    skipped: int = 0
    last: Sentence | None = None  # that carried
    misfit: Sentence | None = None  # the first since any carried
    mended: tuple[tuple[str, str], ...] = ()

    @property
    def begin(self) -> int:
        return self.spans[0][0]

    @property
    def has_key(self) -> bool:
        return bool(self.head)

    @property
    def rank(self) -> float:
        return self.doubt + self.straying

    @property
    def weakness(self) -> float:
        """The doubt that this is a cover at all. A short part shows little evidence, and its walk may find more."""
        return shortfall(max(self.evidence, self.sighted) - self.layout.chance_bits)

    def has(self, size: int) -> bool:
        return min(len(self.serial), SERIAL_BYTES) + self.bits.length // 8 >= size

    def payload(self) -> bytes:
        head, rest = self.serial[:SERIAL_BYTES], self.serial[SERIAL_BYTES:]
        carried = self.bits.whole_bytes()
        return head + (coder.xor(rest, carried) if self.coding.optimal else carried)

    def next_sentence(self) -> Sentence | None:
        return self.layout.sentence_at(self.offset, self.paragraph)


class Walker:
    def __init__(self, paste: Paste, tree: Tree) -> None:
        self._paste, self._tree = paste, tree
        self._reading = paste.effort.budget(tree.model.search_characters, seconds=1.0)
        # A wrong key now and then asks for a long payload. Its walks stray, and must not read the whole paste for it.
        self._astray = paste.effort.budget(tree.model.search_characters / 2, seconds=0.5)
        self._steps = paste.effort.budget(MOST_STEPS, seconds=0.5)
        self._mending = paste.effort.budget(2.5 * tree.model.search_characters, seconds=2.5)
        self._allowed: dict[bytes, int] = {}  # bytes, by head
        self._mender = Mender(tree, self._mending)

    @property
    def is_spent(self) -> bool:
        return self._steps.is_spent

    def _allow_for(self, walk: Walk) -> None:
        """Reading what a key wants is not in vain. But a wrong key may ask for any size, so the walk must earn it."""
        size = walk.bits.length // 8 + ADVANCE_BYTES
        more = size - self._allowed.get(walk.head, 0)
        if more > 0:
            self._allowed[walk.head] = size
            # There is room for a wrong turn too.
            self._reading.allowance += 2.5 * more * self._tree.model.characters_per_byte
            self._steps.allowance += 4 * more

    def choices(self, walk: Walk) -> list[Walk]:
        """The ways to go one step further in the text as it stands."""
        if walk.has_key and not (walk.mended or walk.straying):
            self._allow_for(walk)
        if walk.idle > MOST_IDLE or not self._steps.spend(1):
            return []
        sentence = walk.next_sentence()
        if sentence is None:
            return self._paragraph_choices(walk)
        step = self._read(walk, walk.step, sentence.spelling)
        if step is None or self._paste.is_claimed(walk.layout, sentence.start):
            return []
        # Before the key has spoken, each idle sentence speaks against this being where a cover begins.
        doubt = walk.doubt + (0.0 if walk.has_key else 0.5)
        straying = walk.straying + IDLE_STRAYING * walk.has_key
        idle = replace(self._past(walk, sentence, step), idle=walk.idle + 1, doubt=doubt, straying=straying)
        if walk.coding not in step.evidence:
            return [replace(idle, misfit=walk.misfit or (sentence if walk.last else None))]
        carrying = self._carrying(walk, sentence, step)
        odds = step.evidence[walk.coding] - OWN_SENTENCE_BITS
        if not walk.last and odds > 0:  # an opening, a reply or a topic makes the first sentence idle
            return [carrying, replace(idle, doubt=idle.doubt + 0.4 * (1 + walk.idle))]
        idle = replace(idle, passed_over=walk.passed_over + 1)
        if walk.has_key:  # a try needs no derivation and no pass through the model, so it goes before any mending
            # Every long cover has some unlikely sentences, so the first try takes them all.
            most = 1.25 if walk.passed_over < USUAL_OWN else 3.5
            return _ordered(carrying, idle, max(odds, 0.1), most)
        return _ordered(carrying, replace(idle, doubt=idle.doubt + 0.5 * (odds > 0)), odds, most=1.5)

    def slip_doubt(self, walk: Walk) -> float | None:
        """That the sentence which `choices` has just read has a slip. None if it is not worth mending."""
        sentence = walk.next_sentence()
        step = sentence and walk.step.following.get(sentence.spelling)
        if not (sentence and step) or len(walk.mended) == MOST_SLIPS:
            return None
        evidence = step.evidence.get(walk.coding)
        doubt = 1.0 if evidence is None else 2.25 + min(1.0, max(-1.0, evidence / 20))
        doubt += 0.5 * (not walk.has_key) + 2.0 * walk.passed_over  # mending is dear, so cheaper guesses go first
        # A slip that was passed over has already lost the payload.
        return doubt + 2.0 * (walk.misfit is not None) + (walk.coding != Coding())

    def mends(self, walk: Walk) -> list[tuple[Walk, str]]:
        """The walk with each likely mend of its next sentence noted, and that sentence's spelling."""
        sentence = walk.next_sentence()
        return self._mends(walk, sentence.spelling) if sentence else []

    def through_mend(self, walk: Walk, spelling: str) -> tuple[Walk | None, list[tuple[Walk, str]]]:
        """The walk past a mended sentence if that fits, and otherwise further mends of it."""
        sentence, step = walk.next_sentence(), self._read(walk, walk.step, spelling)
        if not (sentence and step):
            return None, []
        if walk.coding in step.evidence:
            return self._carrying(walk, sentence, step), []
        return None, self._mends(walk, spelling) if len(walk.mended) < MOST_SLIPS else []

    def _mends(self, walk: Walk, spelling: str) -> list[tuple[Walk, str]]:
        fits = walk.coding in walk.step.following[spelling].evidence
        return [
            (replace(walk, doubt=walk.doubt + doubt, mended=(*walk.mended, (mend.received, mend.read))), mend.spelling)
            for mend, doubt in self._mender.mends(walk.step, spelling, fits)
        ]

    def _read(self, walk: Walk, before: Step, spelling: str) -> Step | None:
        budget = self._mending if walk.mended else self._astray if walk.straying > FAR_STRAYING else self._reading
        return self._tree.read(before, spelling, budget)

    def _past(self, walk: Walk, sentence: Sentence, step: Step) -> Walk:
        spans = (*walk.spans[:-1], (walk.spans[-1][0], sentence.end))
        return replace(walk, offset=sentence.end, step=step, spans=spans)

    def _carrying(self, walk: Walk, sentence: Sentence, step: Step) -> Walk:
        whitening = Whitening(self._tree.model.variant_bits, walk.serial[:SERIAL_BYTES])
        bits = walk.bits + whitening.carried(step.agreed[walk.coding], walk.bits.length)
        evidence = walk.evidence + step.evidence[walk.coding]
        straying = max(0.0, walk.straying - step.evidence[walk.coding] / BITS_PER_STRAYING) if walk.straying else 0.0
        past = self._past(walk, sentence, step)
        past = replace(past, bits=bits, evidence=evidence, straying=straying, idle=0, last=sentence)
        if walk.has(HEAD_BYTES):
            return past
        return replace(past, before_head=(walk.before_head or walk) if past.has(HEAD_BYTES) else past)

    def _paragraph_choices(self, walk: Walk) -> list[Walk]:
        layout, index = walk.layout, self._next_paragraph(walk)
        if index is None or walk.skipped >= MOST_SKIPPED:
            return []
        paragraph, own = layout.paragraphs[index], layout.paragraphs[layout.paragraph_at(walk.begin)]
        skipping = replace(walk, paragraph=index, offset=paragraph.end, skipped=walk.skipped + 1)
        spans = (*walk.spans, (paragraph.start, paragraph.start))
        taking = replace(walk, paragraph=index, offset=paragraph.start, skipped=0, spans=spans)
        if walk.has_key:
            skipping = replace(skipping, straying=walk.straying + SKIPPED_STRAYING)
        else:
            is_likely = layout.may_be_parts(layout.paragraph_at(walk.spans[-1][0]), index)
            skipping = replace(skipping, doubt=walk.doubt + 0.25)
            taking = replace(taking, doubt=walk.doubt + 0.75 * (not is_likely))
        odds = self._odds(taking) - 4.0 * (paragraph.quoted != own.quoted)
        is_cheap = walk.has_key and odds <= CLEAR_ODDS  # somebody's bland line fits too, and a try needs no derivation
        choices = _ordered(taking, skipping, odds, most=0.75 if is_cheap else 3.5)
        if (offset := layout.after_label(index)) > paragraph.start:
            choices.append(replace(taking, offset=offset, doubt=walk.doubt + 0.5))
        return choices

    def _next_paragraph(self, walk: Walk) -> int | None:
        """That has words, is unclaimed, and is not known to be somebody else's."""
        layout = walk.layout
        speaker = layout.paragraphs[layout.paragraph_at(walk.begin)].speaker
        for index in range(walk.paragraph + 1, len(layout.paragraphs)):
            if not self._steps.spend(0.1):
                break
            paragraph = layout.paragraphs[index]
            if speaker and paragraph.speaker != speaker:
                continue
            first = layout.sentence_at(paragraph.start, index)
            if first and not self._paste.is_claimed(layout, first.start):
                return index
        return None

    def _odds(self, walk: Walk) -> float:
        """In bits, that the paragraph which the walk is about to enter belongs to its cover."""
        odds, offset, step, all_fit = 2.0, walk.offset, walk.step, True
        for _ in range(LOOK_AHEAD):
            sentence = walk.layout.sentence_at(offset, walk.paragraph) if odds <= CLEAR_ODDS else None
            following = sentence and self._read(walk, step, sentence.spelling)
            if not (sentence and following):
                break
            odds += max(-3.0, following.evidence.get(walk.coding, -3.0))
            offset, step, all_fit = sentence.end, following, all_fit and walk.coding in following.evidence
        # Every long cover has some unlikely parts, so with a key the first try takes all that fit.
        return max(odds, 0.1) if walk.has_key and all_fit else odds


def _ordered(yes: Walk, no: Walk, odds: float, most: float = 3.5) -> list[Walk]:
    """The likelier first. The other gains doubt, but never so much that it would not be tried."""
    likelier, other = (yes, no) if odds > 0 else (no, yes)
    return [likelier, replace(other, doubt=other.doubt + min(most, 0.5 + abs(odds) / 5))]
