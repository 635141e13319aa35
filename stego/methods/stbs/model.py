"""An STBS model: a chain, and the words that its symbols stand for."""

from stego.errors import InputError
from stego.methods.base import Model, unfinished
from stego.methods.orthography import Orthography
from stego.methods.stbs.coding import Coders
from stego.methods.stbs.engine import StbsEngine
from stego.methods.stbs.markov import NONE, Chain
from stego.methods.stbs.wording import Wording
from stego.store.file import ModelFile, invalid


class StbsModel(Model):
    method = "stbs"
    variant_bits = 4  # many of a chain's sentences are unusable: they hold a quote or a hyphen, or run on
    search_characters = 200_000

    def __init__(self, file: ModelFile) -> None:
        super().__init__(file)
        self.wording = Wording(file)
        self.chain = Chain.read(file, len(self.wording.words))
        if not self.starts or not all(start in self.wording.ids for start in self.starts):
            raise invalid("list 'starts'")
        self.coders = Coders(self.chain)
        self._orthography = Orthography(file, self.wording.fold)

    def engine(self, device: str) -> StbsEngine:
        return StbsEngine(self.chain, self.wording, self.coders, self.starts, self.rate)

    def knows(self, folded_word: str) -> bool:
        return self.wording.fold(folded_word) in self.wording.ids

    def display(self, spelling: str, continues: bool = False) -> str:
        return self._orthography.display(spelling, continues)

    def check_start(self, start: str) -> None:
        super().check_start(start)
        if (words := unfinished(start)) and self.engine("cpu").state_after(words) == NONE:
            message = f"The model cannot go on from {words.split()[-1]!r}. End with a commoner word, or a full stop."
            raise InputError(message, field="opening")


load = StbsModel
