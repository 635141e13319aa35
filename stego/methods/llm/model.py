"""An LLM model: a transformer, its tokeniser, and the rules that keep its covers plain."""

import re

from stego.formats.v2 import prompts
from stego.methods.base import Model
from stego.methods.llm.answers import Prompter
from stego.methods.llm.engine import LlmEngine
from stego.methods.llm.predictor import Predictor, PromptCache
from stego.methods.llm.prose import Sampling, TokenRules
from stego.methods.llm.tokeniser import Tokeniser
from stego.methods.llm.transformer_runs import Transformer
from stego.store.file import ModelFile

LONG_WORD = 7  # letters
# Reading a character takes about a quarter of a product for each weight, and a weight is a byte.
SEARCH_WORK = 160e9
FEWEST_SEARCHED = 500  # characters: enough for an opening and the salt after it
_WORD = "[A-Za-z]+(?:'(?:s|t|re|ve|m|ll|d))?"
_SENTENCE = re.compile(rf"(?=[A-Z]){_WORD}(?:,? {_WORD}){{3,}}[.!?]")


class LlmModel(Model):
    method = "llm"
    variant_bits = 2
    reads_case = True

    def __init__(self, file: ModelFile) -> None:
        super().__init__(file)
        self.transformer = Transformer(file)
        self.tokeniser = Tokeniser(file, self.transformer.vocabulary)
        self.rules = TokenRules(file, self.tokeniser)
        self.prompter = Prompter(file, self.tokeniser)
        inverse_temperature = prompts.INVERSE_TEMPERATURES.get(self.id, prompts.INVERSE_TEMPERATURE)
        self.sampling = Sampling(
            prompts.MARGIN, inverse_temperature, prompts.REPETITION_PENALTY, prompts.BREVITY_PENALTY
        )
        self.search_characters = min(20_000, max(FEWEST_SEARCHED, int(SEARCH_WORK / self.size)))
        self._prompts = PromptCache(file, self.transformer)

    def predictor(self, device: str) -> Predictor:
        return Predictor(self.transformer, self._prompts, device)

    def engine(self, device: str) -> LlmEngine:
        return LlmEngine(self.predictor(device), self.rules, self.sampling, self.prompter)

    def knows(self, folded_word: str) -> bool:
        """The model writes no hyphens, and short words are mostly one token."""
        most = 1 if len(folded_word) < LONG_WORD else 3
        stem = folded_word.partition("'")[0]
        counts = (len(self.tokeniser.encode(f" {form}".encode())) for form in (stem, stem.capitalize()))
        return "-" not in folded_word and any(count <= most for count in counts)

    def may_write(self, spelling: str) -> bool:
        return _SENTENCE.fullmatch(spelling) is not None


load = LlmModel
