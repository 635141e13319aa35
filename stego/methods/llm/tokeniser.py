"""Byte-pair encoding, from the tensors of a model file."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from stego.methods.llm import splitting
from stego.store.file import ModelFile, invalid

NO_MERGE = 1 << 30
TOKEN_BITS = 20  # two tokens make one integer, as a key of the merges


def as_tensors(pieces: Sequence[bytes], merges: Sequence[tuple[int, int]]) -> dict[str, np.ndarray]:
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
        if sum(lengths) != len(joined):
            raise invalid("tokeniser")
        self.pieces = [joined[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
        keys = (merges[:, 0] << TOKEN_BITS | merges[:, 1]).tolist()
        self._ranks = dict(zip(keys, range(len(merges)), strict=True))
        self._pattern: str | None = None
        self._whole_runs: dict[bytes, int] = {}  # Llama 3 takes a run that is a token as it is, without merging
        self._characters: dict[bytes, int] = {}  # SentencePiece starts from characters, and falls back on bytes
        if "splitting" in file.settings:
            self._read_converted(file, len(merges))
        elif (first := vocabulary - len(merges)) > 0:  # a named model, whose merges make its last tokens in order
            self._merged_tokens: Sequence[int] = range(first, vocabulary)
            self._bytes = {piece[0]: token for token, piece in enumerate(self.pieces[:first]) if len(piece) == 1}
        else:
            raise invalid("tokeniser")

    def _read_converted(self, file: ModelFile, merges: int) -> None:
        self._pattern, last = file.setting("splitting", str), len(self.pieces) - 1
        if self._pattern not in splitting.PATTERNS:
            raise invalid("setting 'splitting'")
        self._merged_tokens = file.tensor("merged_tokens", np.int32, (merges,), 0, last).tolist()
        byte_tokens = file.tensor("byte_tokens", np.int32, (256,), -1, last).tolist()
        self._bytes = {byte: token for byte, token in enumerate(byte_tokens) if token >= 0}
        if file.setting("whole_runs", bool):
            self._whole_runs = {piece: token for token, piece in enumerate(self.pieces)}
        if self._pattern == splitting.SENTENCEPIECE:
            fallbacks = set(byte_tokens)
            self._characters = {piece: token for token, piece in enumerate(self.pieces) if token not in fallbacks}

    def encode(self, data: bytes) -> list[int]:
        """A byte that has no token is left out."""
        return list(self.lazily(data))

    def lazily(self, data: bytes) -> Iterator[int]:
        return (token for run in splitting.runs(data, self._pattern) for token in self._merged(run))

    def decode(self, tokens: Iterable[int]) -> bytes:
        return b"".join(self.pieces[token] for token in tokens)

    def is_canonical(self, tokens: list[int]) -> bool:
        """Whether their text is tokenised as these very tokens, as a reader must find it."""
        return self.encode(self.decode(tokens)) == tokens

    def joins(self, left: int, right: int) -> bool:
        """Whether two tokens of one word stay apart. If every neighbouring pair does, so does the whole word."""
        return self._merged(self.pieces[left] + self.pieces[right]) == [left, right]

    def _merged(self, run: bytes) -> list[int]:
        if run in self._whole_runs:
            return [self._whole_runs[run]]
        tokens = self._by_character(run) if self._characters else self._by_byte(run)
        while len(tokens) > 1:
            ranks = [self._ranks.get(left << TOKEN_BITS | right, NO_MERGE) for left, right in pairwise(tokens)]
            if (earliest := min(ranks)) == NO_MERGE:
                break
            at = ranks.index(earliest)
            tokens[at : at + 2] = [self._merged_tokens[earliest]]
        return tokens

    def _by_byte(self, run: bytes) -> list[int]:
        return [self._bytes[byte] for byte in run if byte in self._bytes]

    def _by_character(self, run: bytes) -> list[int]:
        tokens = []
        for character in run.decode(errors="surrogateescape"):
            piece = character.encode(errors="surrogateescape")
            tokens += [self._characters[piece]] if piece in self._characters else self._by_byte(piece)
        return tokens
