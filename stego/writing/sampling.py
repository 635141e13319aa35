"""Covers of random bytes, for measuring a model. A sealed secret is random bytes too, so no key need be derived."""

from stego.backends import devices
from stego.errors import ModelError
from stego.formats.v2.text import LONGEST_SENTENCE
from stego.methods.base import Coding, Model
from stego.progress import Reporter
from stego.randomness import rng
from stego.writing import choosing
from stego.writing.growing import Writer

EVERYDAY_BYTES = 42  # 80 characters, compressed and sealed
MOST_DEAD_ENDS = 20  # in a row


def everyday_cover(model: Model, candidates: int | None = None, coding: Coding | None = None) -> str:
    """As a hide would choose it, but unchecked."""
    for _ in range(MOST_DEAD_ENDS):
        writer = Writer(model, rng.randbytes(EVERYDAY_BYTES), coding or Coding(), LONGEST_SENTENCE, devices.CPU)
        if covers := writer.finish([writer.blank()], candidates or model.info.candidates, Reporter()):
            best = covers[choosing.winner(choosing.candidates(covers))]
            return " ".join(step.sentence for step in best.history())
    raise ModelError("This model leaves too little choice of sentences to carry bits.", field="model")


def characters_per_byte(model: Model, covers: int = 12) -> float:
    return round(sum(len(everyday_cover(model)) for _ in range(covers)) / (covers * EVERYDAY_BYTES), 2)
