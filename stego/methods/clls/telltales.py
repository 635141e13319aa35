"""Words that a model's covers use more, or less, than people do. They only steer the choice among candidates."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from stego.formats.v1.text import tokens
from stego.formats.v2.text import fold
from stego.store.file import ModelFile, from_lines

UNIT = 64  # of a weight, which is the logarithm of a ratio of frequencies
SMOOTHING = 30  # so that a word seen a few times counts for little


def learn(human: Sequence[str], covers: Sequence[str]) -> dict[str, np.ndarray]:
    """The tensors for `Telltales`."""
    theirs, ours = (Counter(token for text in texts for token in tokens(fold(text))) for texts in (human, covers))
    scale = theirs.total() / max(1, ours.total())
    ratios = {token: (ours[token] * scale + SMOOTHING) / (theirs[token] + SMOOTHING) for token in theirs | ours}
    weights = {token: weight for token in sorted(ratios) if (weight := round(UNIT * math.log(ratios[token])))}
    return {"telltales": from_lines(weights), "telltale_weights": np.array(list(weights.values()), np.int16)}


class Telltales:
    def __init__(self, file: ModelFile) -> None:
        listed = file.lines("telltales")
        weights = file.tensor("telltale_weights", np.int16, (len(listed),))
        self._weights = dict(zip(listed, weights.tolist(), strict=True))

    def suspicion(self, folded: str) -> float:
        """The log odds that a text with these words is a cover."""
        return sum(self._weights.get(token, 0) for token in tokens(folded)) / UNIT
