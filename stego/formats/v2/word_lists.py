"""The commonest words of some languages, and the letter tables that follow from them. All of it is part of format 2."""

import bisect
import re
from functools import cached_property

import numpy as np

from stego.store.file import ModelFile

BOUNDARY = 0  # the symbol before and after a word; the letters follow it
LONGEST_CONTEXT = 5  # symbols that predict a word which the list lacks
UNIT = 1 << 16  # about the total of a table of spelling
BACKOFF = 4  # sightings that the shorter context counts for, for each different symbol that the longer one has seen
UNLISTED = 250  # the weight of all the words that the list lacks, for each listed word that begins alike


class WordList:
    """A word is bytes: its small letters, by their places in `letters`."""

    def __init__(self, file: ModelFile, language: str) -> None:
        self.letters, self.capitals = file.settings["alphabets"][language]
        self.shape_counts = file.tensors[f"{language}.shapes"]
        self._level_weights = file.tensors["weights"]
        self._levels = file.tensors[f"{language}.levels"]
        self._words = _front_decoded(file.tensors[f"{language}.shared"], file.tensors[f"{language}.endings"])
        self._symbols = {letter: at for row in (self.capitals, self.letters) for at, letter in enumerate(row) if at}
        small = self.letters[1:]
        capital = "".join(sorted(set(self.capitals) - set(self.letters)))
        # A word has small letters, one capital and then small letters, or capitals alone: "McCoy" is two words.
        self.pattern = re.compile(f"[{capital}]?[{small}]+|[{capital}]+" if capital else f"[{small}]+")

    def encode(self, written: str) -> bytes:
        return bytes(self._symbols[letter] for letter in written)

    def level(self, word: bytes) -> int:
        """From 1 for the rarest listed word upwards, or 0 if it is not listed."""
        at = bisect.bisect_left(self._words, word)
        return int(self._levels[at]) if self._words[at : at + 1] == [word] else 0

    def table(self, start: bytes) -> np.ndarray:
        """For the symbol that follows these first letters of a word."""
        text, weights = self._joined
        size = len(self.letters)
        context = [*reversed(start), BOUNDARY]
        places = np.flatnonzero(text[:-1] == context[0]) + 1
        spelling = np.full(size, UNIT // size)
        for length, symbol in enumerate(context, 1):
            places = places[text[places - length] == symbol]  # those that follow the last `length` symbols
            if not len(places):
                return spelling
            if length <= LONGEST_CONTEXT:
                counts = np.bincount(text[places], minlength=size)
                backoff = BACKOFF * np.count_nonzero(counts)
                spelling = (UNIT * counts + backoff * spelling) // (len(places) + backoff) + 1
        # The places that are left are in the words that begin with `start`.
        listed = np.zeros(size, np.int64)
        np.add.at(listed, text[places], weights[places])
        table = listed + UNLISTED * len(places) * spelling // UNIT + 1
        if not start:
            table[BOUNDARY] = 0  # no word is empty
        return table

    @cached_property
    def _joined(self) -> tuple[np.ndarray, np.ndarray]:
        """All the words between boundaries, and at each place the weight of the word that it spells or ends."""
        text = np.frombuffer(bytes([BOUNDARY]).join([b"", *self._words, b""]), np.uint8)
        weights = np.repeat(self._level_weights[self._levels], [len(word) + 1 for word in self._words])
        return text, np.append(0, weights)


def _front_decoded(shared: np.ndarray, endings: np.ndarray) -> list[bytes]:
    """Each word is stored as the number of letters that it shares with the one before, and the rest."""
    words, word = [], b""
    for count, ending in zip(shared.tolist(), endings.tobytes().split(bytes([BOUNDARY])), strict=True):
        word = word[:count] + ending
        words.append(word)
    return words
