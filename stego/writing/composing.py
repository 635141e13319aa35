"""payload -> candidates -> the best one -> find it again as a check -> `Hidden`."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace

from stego import limits
from stego.finding.proof import would_be_found
from stego.formats import serials
from stego.formats.v2.text import LONGEST_SENTENCE
from stego.methods.base import Coding, Model
from stego.options import Options
from stego.progress import Reporter
from stego.results import Draft, Hidden
from stego.writing import choosing, openings, optimal
from stego.writing.growing import Cover, Writer, too_long

MOST_OPENINGS = 4  # different first sentences, among the candidates


def coding_for(options: Options) -> Coding:
    return Coding(options.bits or optimal.DEFAULT_BITS * options.optimal, options.optimal)


class Composition:
    """One attempt at a cover for a draft's payload."""

    def __init__(self, model: Model, draft: Draft, device: str, report: Reporter) -> None:
        self._started = time.perf_counter()
        self._model, self._draft, self._options, self._report = model, draft, draft.options, report
        self._payload = bytes.fromhex(draft.payload)
        self._count = self._options.candidate_count(model.info, len(self._payload))
        self.longest_sentence = self._options.part_length or limits.COVER_BYTES
        longest = min(self.longest_sentence, LONGEST_SENTENCE)
        self.writer = Writer(model, self._payload, coding_for(self._options), longest, device)

    def beginnings(self, count: int | None = None) -> list[Cover]:
        """What the candidates grow from."""
        if not openings.has_opening(self._options):
            return [self.writer.blank()]
        self._report("Writing the first sentence")
        count = count or min(self._count, MOST_OPENINGS)
        return openings.first_sentences(self.writer, self._options, count, self.longest_sentence)

    def keeping(self, sentences: Sequence[str]) -> Cover:
        cover = self.writer.blank()
        for sentence in self._report.over("Reading the text", sentences):
            cover = self.writer.given(cover, sentence)
        return cover

    def best(self, beginnings: list[Cover]) -> Hidden | None:
        """None if the model came to a dead end, or if a receiver would not find the payload."""
        if self._options.optimal:
            firsts = (beginnings * self._count)[: self._count]
            covers, keyed = zip(*(optimal.complete(self.writer, cover) for cover in firsts), strict=True)
        else:
            covers = tuple(self.writer.finish(beginnings, self._count, self._report))
            keyed = (self.writer.serial,) * len(covers)
        if not covers:
            return None
        candidates = choosing.candidates(covers)
        winner = choosing.winner(candidates)
        cover, serial = covers[winner], keyed[winner]
        text = "\n\n".join(choosing.messages(cover, math.inf))
        parts = choosing.messages(cover, self._options.part_length or math.inf)
        spelled = serials.spell(serial) if serial else None
        if len(text.encode()) > limits.COVER_BYTES or len(spelled or "") > limits.SERIAL_CHARACTERS:
            raise too_long()
        checking = self._report.as_stage("Checking the text")
        if not would_be_found(self._model, {text, "\n\n".join(parts)}, spelled, self._payload, checking):
            return None
        return Hidden(
            text=text,
            serial=spelled,
            method=self._model.method,
            model=self._model.id,
            start=cover.start,
            embedding_rate=self._draft.secret_bits / (7 * len(text)),
            perplexity=candidates[winner].perplexity,
            seconds=time.perf_counter() - self._started,
            candidates=candidates,
            winner=winner,
            sentences=tuple(step.sentence for step in cover.history()),
            parts=tuple(parts),
            draft=replace(self._draft, options=replace(self._options, pool=None)),
        )
