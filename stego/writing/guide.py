"""What steers the everyday models' choice of sentences towards their corpus. A reveal needs none of it.

A sentence's demerit is a weighted sum of its words and word pairs, its phrases that the corpus rarely has, its length
and its bits. Choosing by any one of these shifts the others, which a detector sees. So the weights were fitted
together, until the covers that win used each common word and pair as often as the corpus does.
scripts/bundle_guide.py fits them.
"""

import re
from collections.abc import Iterator
from functools import cache
from zlib import crc32

import numpy as np

from stego.methods.base import Model
from stego.store import registry
from stego.store.file import ModelFile

UNIT = 1024  # of a weight, to a bit
TABLE_BITS = 1 << 23
MEASURES = ("rare phrases", "characters", "bits")  # their weights follow those of the words and pairs
# A file of its own, because a model's file cannot change and the choice of sentences may.
PATH = registry.BUNDLE / "guide.safetensors"
_TOKEN = re.compile(rb"[^ ,;:.!?]+|[^ ]")


def phrases(spelling: str) -> Iterator[tuple[bytes, bytes, bytes]]:
    """Each word or mark of a sentence: alone, after the one before it, and after the two before it."""
    word, pair = b"^", b"^ ^"
    for token in _TOKEN.findall(spelling.lower().encode()):
        word, pair, triple = token, word + b" " + token, pair + b" " + token
        yield word, pair, triple


def place(phrase: bytes) -> int:
    """Its bit in the table of the corpus's phrases. A rare phrase shares a common one's bit about one time in eight."""
    return crc32(phrase) % TABLE_BITS


def rarity(table: bytes, pair: bytes, triple: bytes) -> int:
    """0 if the corpus has the three words together, 1 if it has only the last two, and otherwise 2."""
    for rank, phrase in enumerate((triple, pair)):
        at = place(phrase)
        if table[at >> 3] >> (at & 7) & 1:
            return rank
    return 2


class Guide:
    def __init__(self, file: ModelFile, model_id: str) -> None:
        listed = [phrase.encode() for phrase in file.lines("phrases")]
        weights = file.tensor(model_id, np.int32, (len(listed) + len(MEASURES),)).tolist()
        self._weights = dict(zip(listed, weights, strict=False))
        self._per_rarity, self._per_character, self._per_bit = weights[len(listed) :]
        self._table = file.tensor("table", np.uint8, (TABLE_BITS // 8,)).tobytes()

    def demerit(self, spelling: str, carried: int) -> float:
        """In bits, of a sentence that carries so many."""
        total = self._per_character * (len(spelling) + 1) + self._per_bit * carried
        for word, pair, triple in phrases(spelling):
            total += self._weights.get(word, 0) + self._weights.get(pair, 0)
            total += self._per_rarity * rarity(self._table, pair, triple)
        return total / UNIT


def for_model(model: Model) -> Guide | None:
    """None for a model that has only its engine's own demerits."""
    return _guides().get(model.id)


@cache
def _guides() -> dict[str, Guide]:
    file = ModelFile.read(PATH)
    return {model_id: Guide(file, model_id) for model_id in file.setting("models", list)}
