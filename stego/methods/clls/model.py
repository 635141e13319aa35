"""A CLLS model: an LSTM, the words that it may spell, and their capitals."""

import re
from functools import cached_property

import numpy as np

from stego.backends import devices
from stego.formats.v2 import text
from stego.methods.base import Model
from stego.methods.clls import grammar, lstm
from stego.methods.clls.engine import CllsEngine, LstmRunner
from stego.methods.clls.telltales import Telltales
from stego.methods.orthography import Orthography
from stego.store.file import ModelFile, invalid

MOST_WORD_BYTES = 600_000
PRODUCTS_PER_SECOND = 30e9  # roughly, for one text on one core


class CllsModel(Model):
    method = "clls"
    variant_bits = 3

    def __init__(self, file: ModelFile) -> None:
        super().__init__(file)
        self.alphabet = grammar.Alphabet.from_file(file)
        self.net = lstm.load(file, len(self.alphabet.characters))
        self.words = file.lines("words")
        word = rf"[{re.escape(self.alphabet.characters.removeprefix(grammar.MARKS))}]+\.?"
        is_spellable = re.fullmatch(rf"(?:{word}\n)++", "\n".join(self.words) + "\n")
        if len(file.tensors["words"]) > MOST_WORD_BYTES or not is_spellable:
            raise invalid("list 'words'")
        self.telltales = Telltales(file)
        self._fold = text.folding_for(self.words)
        self._orthography = Orthography(file, self._fold)
        self._known = frozenset(self.words)
        self._runners: dict[str, LstmRunner] = {}
        units = file.setting("units", int)
        self.search_characters = min(10_000, int(PRODUCTS_PER_SECOND / (12 * units**2)))

    @cached_property
    def moves(self) -> np.ndarray:
        """Format 2's grammar. It has no quotes, hyphens or abbreviations, so every stop ends a sentence."""
        plain = [word for word in self.words if text.is_word(word) and word == self._fold(word)]
        if not plain:
            raise invalid("list 'words'")
        moves = grammar.build(self.alphabet, plain)
        moves[:, grammar.QUOTE] = grammar.NONE
        return moves

    def engine(self, device: str) -> CllsEngine:
        if device not in self._runners:
            self._runners[device] = self._runner(device)
        return CllsEngine(self._runners[device], self.alphabet, self._known, self.moves, self.telltales, self._fold)

    def _runner(self, device: str) -> LstmRunner:
        if device == devices.CPU:
            return LstmRunner(self.net)
        from stego.methods.clls.on_torch import TorchLstmRunner

        return TorchLstmRunner(self.net, device)

    def knows(self, folded_word: str) -> bool:
        return self._fold(folded_word) in self._known

    def display(self, spelling: str, continues: bool = False) -> str:
        return self._orthography.display(spelling, continues)


load = CllsModel
