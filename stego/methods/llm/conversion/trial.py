"""A converted model's first sentences, which show that it can carry bits, and how many."""

import hashlib

from stego.backends import devices
from stego.errors import ModelError
from stego.formats.v2 import bits, text
from stego.methods.base import Coding, Lane, Model
from stego.progress import Reporter

SENTENCES = 12
FEWEST_USABLE = 4
FEWEST_BITS = 3  # in a sentence, on average
FIRST_GUESS = 16.0


def characters_per_byte(model: Model, report: Reporter) -> float:
    """The figure goes into the file's id, so the sentences come from fixed bits and are counted in integers."""
    engine = model.engine(devices.CPU)
    context, spellings, carried = engine.fresh, [], 0
    for n in report.over("Trying the model", range(SENTENCES)):
        stream = hashlib.shake_256(bytes([n])).digest(bits.STREAM_BYTES)
        [written] = engine.write([Lane(context, stream)], Coding())
        if written and text.is_spelling(written.spelling):
            context = written.context
            spellings.append(written.spelling)
            carried += max(0, bits.agreed(written.shares).length - model.variant_bits)
    if len(spellings) < FEWEST_USABLE:
        advice = "Lower the temperature, or give a prompt of short sentences in a language that it knows"
        raise ModelError(f"The model's sentences do not end. {advice}.", field="prompt")
    if carried < FEWEST_BITS * len(spellings):
        advice = "Raise the temperature, or lower the cut-off"
        raise ModelError(f"The model leaves too little choice of words to carry bits. {advice}.", field="temperature")
    return 80 * len(" ".join(spellings)) // carried / 10
