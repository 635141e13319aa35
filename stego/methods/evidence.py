"""Telling a model's sentences from a person's. It only orders a search, so no bit depends on these floats.

A person is modelled as a flatter copy of the model, who takes its unlikely symbols more often than it does itself.
The bits that a sentence saves under the model, against that copy, are the evidence that the model wrote it.
"""

import numpy as np

from stego.backends.ops import kernel

FLATNESS = 0.5


@kernel
def human_bits(frequencies: np.ndarray, symbol: int) -> float:
    """What the symbol costs under the flatter copy."""
    whole = 0.0
    for frequency in frequencies:
        if frequency:
            whole += frequency**FLATNESS
    return np.log2(whole) - FLATNESS * np.log2(frequencies[symbol])
