"""Byte-pair encoding. It works on bytes alone, so that no version of a library or of Unicode can move a token."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from stego.store.file import ModelFile, invalid

# GPT-2's pattern with digits on their own, taking every byte beyond ASCII for a letter. Runs are cut at 64.
_RUN = re.compile(
    rb"'(?:s|t|re|ve|m|ll|d)| ?[A-Za-z\x80-\xff]{1,64}|[0-9]| ?[^\sA-Za-z0-9\x80-\xff]{1,64}|\s{1,64}(?![^\s0-9])|\s"
)
NO_MERGE = 1 << 30


def as_tensors(pieces: Sequence[bytes], merges: Sequence[tuple[int, int]]) -> dict[str, np.ndarray]:
    """The merges make the last tokens of the vocabulary, in order."""
    return {
        "pieces": np.frombuffer(b"".join(pieces), np.uint8),
        "piece_lengths": np.array([len(piece) for piece in pieces], np.uint8),
        "merges": np.array(merges, np.int32).reshape(-1, 2),
    }


class Tokeniser:
    def __init__(self, file: ModelFile, vocabulary: int) -> None:
        joined = file.tensor("pieces", np.uint8, (None,)).tobytes()
        lengths = file.tensor("piece_lengths", np.uint8, (vocabulary,), 1, 255).tolist()
        merges = file.tensor("merges", np.int32, (None, 2), 0, vocabulary - 1).astype(np.int64)
        if sum(lengths) != len(joined) or len(merges) >= vocabulary:
            raise invalid("tokeniser")
        self.pieces = [joined[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
        first = vocabulary - len(merges)
        self._bytes = {piece[0]: token for token, piece in enumerate(self.pieces[:first]) if len(piece) == 1}
        self._merges = dict(zip((merges[:, 0] << 16 | merges[:, 1]).tolist(), range(first, vocabulary), strict=True))

    def encode(self, data: bytes) -> list[int]:
        """A byte that has no token is left out."""
        return list(self.lazily(data))

    def lazily(self, data: bytes) -> Iterator[int]:
        return (token for run in _RUN.finditer(data) for token in self._merged(run[0]))

    def decode(self, tokens: Iterable[int]) -> bytes:
        return b"".join(self.pieces[token] for token in tokens)

    def is_canonical(self, tokens: list[int]) -> bool:
        """Whether their text is tokenised as these very tokens, as a reader must find it."""
        return self.encode(self.decode(tokens)) == tokens

    def joins(self, left: int, right: int) -> bool:
        """Whether two tokens of one word stay apart. If every neighbouring pair does, so does the whole word."""
        return self._merged(self.pieces[left] + self.pieces[right]) == [left, right]

    def _merged(self, run: bytes) -> list[int]:
        tokens = [self._bytes[byte] for byte in run if byte in self._bytes]
        while len(tokens) > 1:
            made = [self._merges.get(left << 16 | right, NO_MERGE) for left, right in pairwise(tokens)]
            if (earliest := min(made)) == NO_MERGE:
                break
            at = made.index(earliest)
            tokens[at : at + 2] = [earliest]
        return tokens
