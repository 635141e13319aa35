"""The one loop that writes every cover: a beam search over the variants of each sentence."""

from dataclasses import dataclass, field, replace

import numpy as np

from stego import limits
from stego.errors import LimitError
from stego.formats import coder
from stego.formats.v2 import bits, text
from stego.formats.v2.bits import STREAM_BYTES, Whitening
from stego.methods.base import Coding, Context, Lane, Model, Written
from stego.methods.decency import is_indecent
from stego.progress import Reporter
from stego.randomness import rng
from stego.writing import guide

MOST_SETBACKS = 200  # rounds in a row that get no further into the payload
SHOWN_CANDIDATES = 3
SHOWN_SENTENCES = 8


@dataclass(eq=False)
class Cover:
    """A cover so far, as its last sentence and the cover before that."""

    context: Context
    before: "Cover | None" = None
    sentence: str = ""  # as it is shown
    start: str | None = None  # the pool's string that it opens with
    ends_message: bool = False
    position: int = 0  # bits of the payload that are out
    is_complete: bool = False
    characters: int = 0
    surprise: float = 0.0  # bits, in the sentences that carry
    words: int = 0  # likewise
    penalty: float = 0.0  # bits wasted, and the sentences' demerits
    untried: list[int] | None = field(default=None, repr=False)  # variants for the next sentence

    def history(self, most: int | None = None) -> list["Cover"]:
        """The cover after each of its sentences, or after the last so many."""
        covers, cover = list[Cover](), self
        while cover.before and len(covers) != most:
            covers.append(cover)
            cover = cover.before
        return covers[::-1]

    def then(self, sentence: str, context: Context) -> "Cover":
        characters = self.characters + bool(self.characters) + len(sentence)
        return replace(self, context=context, before=self, sentence=sentence, characters=characters, untried=None)


def too_long() -> LimitError:
    advice = "Shorten the secret, or go back to the default options."
    return LimitError(f"The cover or its serial would be too long for a reveal to accept. {advice}", field="secret")


class Writer:
    """Writes one payload with one model."""

    def __init__(self, model: Model, payload: bytes, coding: Coding, longest_sentence: int, device: str) -> None:
        self.model, self.coding, self.engine = model, coding, model.engine(device)
        self.guide = guide.for_model(model)
        self._longest_sentence = longest_sentence
        self.serial = payload[: bits.SERIAL_BYTES] if model.info.has_serial else b""
        self.carried = payload[len(self.serial) :]
        self.whitening = Whitening(model.variant_bits, self.serial)
        # Random, since any fixed padding would be a mark that needs no key to test.
        self._padded = self.carried + rng.randbytes(STREAM_BYTES)
        self._goal = 8 * len(self.carried)

    def blank(self) -> Cover:
        return Cover(self.engine.fresh)

    def given(self, cover: Cover, sentence: str) -> Cover:
        """The cover with a sentence that is already written. It carries bits if it happens to hold the right ones."""
        context, position, surprise, words, ends_message = cover.context, cover.position, 0.0, 0, False
        for part in text.sentences(sentence):
            scored = self.engine.read(context, part.spelling, [self.coding])
            context, ends_message = scored.context, self.engine.ends_message(scored.context)
            if self.coding in scored.shares:
                held = self.whitening.carried(bits.agreed(scored.shares[self.coding]), position)
                wanted = bits.bits_at(self.carried, position, held.length)
                if wanted.length and held.value >> held.length - wanted.length == wanted.value:
                    position += wanted.length
                    surprise += coder.information(scored.shares[self.coding])
                    words += part.spelling.count(" ") + 1
        return replace(
            cover.then(sentence, context),
            ends_message=ends_message,
            position=position,
            is_complete=position >= self._goal,
            surprise=cover.surprise + surprise,
            words=cover.words + words,
        )

    def finish(self, covers: list[Cover], count: int, report: Reporter) -> list[Cover]:
        """Up to `count` complete covers that go on from these. None, if every way is a dead end."""
        finished = [cover for cover in covers if cover.is_complete]
        floor, beam = set(covers), [cover for cover in covers if not cover.is_complete]
        furthest, setbacks = 0, 0
        while beam and len(finished) < count and setbacks < MOST_SETBACKS:
            report("Writing candidates", beam[0].position / self._goal, lambda: _leaders(beam))  # noqa: B023
            longer = self.extend(self._choose_variants(beam, count - len(finished)))
            finished += [cover for cover in longer if cover.is_complete]
            growing = sorted((cover for cover in longer if not cover.is_complete), key=lambda cover: cover.penalty)
            if finished and not growing:
                break
            beam = growing or self._back_up(beam, floor, covers)
            setbacks += 1
            if beam and beam[0].position > furthest:
                furthest, setbacks = beam[0].position, 0
            if beam and beam[0].characters > limits.COVER_BYTES:
                raise too_long()
        return finished

    def extend(self, choices: list[tuple[Cover, int]]) -> list[Cover]:
        """Write the given variant of each cover's next sentence, and keep those that may be sent."""
        lanes = [
            Lane(cover.context, self.whitening.stream(self._padded, cover.position, variant))
            for cover, variant in choices
        ]
        written = self.engine.write(lanes, self.coding)
        longer = (self._with(cover, new) for (cover, _), new in zip(choices, written, strict=True) if new)
        return [cover for cover in longer if cover]

    def is_usable(self, sentence: str) -> bool:
        """Of what the model wrote."""
        if not text.is_spelling(sentence) or is_indecent(sentence, self.model.is_english):
            return False
        # As it is shown, a sentence may gain an opening mark, and a few half spaces.
        has_room = 2 * len(sentence) <= self._longest_sentence
        return has_room or len(self.model.display(sentence)) <= self._longest_sentence

    def _with(self, cover: Cover, written: Written) -> Cover | None:
        if not self.is_usable(written.spelling):
            return None
        missing = self._goal - cover.position
        carried = self._held(written.shares)
        # The last stop is easily lost or changed, so the payload must be out before it.
        is_complete = carried >= missing
        if not carried or (is_complete and self._held(written.shares[:-1]) < missing):
            return None
        surprise = coder.information(written.shares)
        demerit = self.guide.demerit(written.spelling, carried) if self.guide else written.demerit
        return replace(
            cover.then(self.model.display(written.spelling), written.context),
            ends_message=self.engine.ends_message(written.context),
            position=cover.position + min(carried, missing),
            is_complete=is_complete,
            surprise=cover.surprise + surprise,
            words=cover.words + written.spelling.count(" ") + 1,
            penalty=cover.penalty + surprise - min(carried, missing) + demerit,
        )

    def _held(self, shares: np.ndarray) -> int:
        return max(0, bits.agreed(shares).length - self.model.variant_bits)

    def _choose_variants(self, beam: list[Cover], room: int) -> list[tuple[Cover, int]]:
        """The best covers get all their variants, as far as there is room."""
        choices: list[tuple[Cover, int]] = []
        for cover in beam:
            if cover.untried is None:
                cover.untried = rng.sample(range(1 << self.model.variant_bits), 1 << self.model.variant_bits)
            while cover.untried and len(choices) < room:
                choices.append((cover, cover.untried.pop()))
        return choices

    @staticmethod
    def _back_up(beam: list[Cover], floor: set[Cover], firsts: list[Cover]) -> list[Cover]:
        """After a round in which no sentence was usable: the latest covers that have variants left."""
        remaining = []
        for cover in beam:
            while cover.untried == [] and cover not in floor and cover.before:
                cover = cover.before
            if cover.untried != []:
                remaining.append(cover)
        return list(dict.fromkeys(remaining)) or [cover for cover in firsts if cover.untried != []]


def _leaders(beam: list[Cover]) -> list[str]:
    return [" ".join(step.sentence for step in cover.history(SHOWN_SENTENCES)) for cover in beam[:SHOWN_CANDIDATES]]
