"""Texts for measuring a model: plain samples, and covers of random bytes, which is what a sealed secret is too."""

import math
from dataclasses import replace

from stego.backends import devices
from stego.corpus.passages import TOLERANCE
from stego.errors import ModelError
from stego.formats.v2.bits import STREAM_BYTES
from stego.formats.v2.text import LONGEST_SENTENCE
from stego.methods.base import Coding, Lane, Model
from stego.progress import Reporter
from stego.randomness import rng
from stego.writing import choosing
from stego.writing.growing import Writer

EVERYDAY_BYTES = 42  # 80 characters, compressed and sealed
MOST_DEAD_ENDS = 20  # in a row
LEAST_SLACK = 20  # characters by which a plain sample may miss its length, so that a short sentence can still fit
MOST_MISSES = 30  # sentences in a row, after which one that is too long will do


def everyday_cover(model: Model, candidates: int | None = None, coding: Coding | None = None) -> str:
    """As a hide would choose it, but unchecked."""
    for _ in range(MOST_DEAD_ENDS):
        writer = Writer(model, rng.randbytes(EVERYDAY_BYTES), coding or Coding(), LONGEST_SENTENCE, devices.CPU)
        if covers := writer.finish([writer.blank()], candidates or model.info.candidates, Reporter()):
            best = covers[choosing.winner(choosing.candidates(covers))]
            return " ".join(step.sentence for step in best.history())
    raise ModelError("This model leaves too little choice of sentences to carry bits.", field="model")


def plain_sample(model: Model, characters: int, device: str = devices.CPU) -> str:
    """Whole sentences of about this length, drawn from the model's tables with no payload and no choosing.

    A sentence that no cover may hold is drawn again, and so is one that would make the text too long.
    """
    writer = Writer(model, b"", Coding(), LONGEST_SENTENCE, device)
    slack, sample, misses = max(LEAST_SLACK, TOLERANCE * characters), writer.blank(), 0
    while sample.characters < max(1, characters - slack):
        [written] = writer.engine.write([Lane(sample.context, rng.randbytes(STREAM_BYTES))], Coding())
        if written and writer.is_usable(written.spelling):
            longer = sample.then(model.display(written.spelling), written.context)
            if longer.characters <= characters + slack or misses >= MOST_MISSES:
                sample, misses = replace(longer, ends_message=writer.engine.ends_message(written.context)), 0
                continue
        misses += 1
        if misses > MOST_DEAD_ENDS * MOST_MISSES:
            raise ModelError("This model writes no sentence that a cover could hold.", field="model")
    return "\n\n".join(choosing.messages(sample, math.inf))


def characters_per_byte(model: Model, covers: int = 12) -> float:
    return round(sum(len(everyday_cover(model)) for _ in range(covers)) / (covers * EVERYDAY_BYTES), 2)
