"""An LLM model: a transformer, its tokeniser, and the rules that keep its covers plain."""

import re

from stego.formats.v2 import prompts, text
from stego.methods.base import Model
from stego.methods.llm.answers import Prompter
from stego.methods.llm.engine import LlmEngine
from stego.methods.llm.predictor import Predictor, PromptCache
from stego.methods.llm.prose import NAT, SHORTEST_SENTENCE, Sampling, TokenRules
from stego.methods.llm.tokeniser import Tokeniser
from stego.methods.llm.transformer_runs import Transformer
from stego.methods.orthography import OPENING_MARKS
from stego.store.file import ModelFile, invalid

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
        self.sampling = _sampling(file)
        self._marks, self._opening_marks = _marks(file)
        self.search_characters = min(20_000, max(FEWEST_SEARCHED, int(SEARCH_WORK / self.size)))
        self._prompts = PromptCache(file, self.transformer)
        self._folded_letters = frozenset("".join(self.rules.alphabet.letters).casefold() if self.rules.alphabet else "")

    def predictor(self, device: str) -> Predictor:
        return Predictor(self.transformer, self._prompts, device)

    def engine(self, device: str) -> LlmEngine:
        return LlmEngine(self.predictor(device), self.rules, self.sampling, self.prompter)

    def knows(self, folded_word: str) -> bool:
        """The model writes no hyphens, and in English short words are mostly one token."""
        if self.rules.alphabet:
            return self._folded_letters.issuperset(folded_word)
        most = 1 if len(folded_word) < LONG_WORD else 3
        stem = folded_word.partition("'")[0]
        counts = (len(self.tokeniser.encode(f" {form}".encode())) for form in (stem, stem.capitalize()))
        return "-" not in folded_word and any(count <= most for count in counts)

    def may_write(self, spelling: str) -> bool:
        if not self.rules.alphabet:
            return _SENTENCE.fullmatch(spelling) is not None
        words = [word.removesuffix(",") for word in spelling[:-1].split(" ")]
        return len(words) >= SHORTEST_SENTENCE and all(map(self.rules.alphabet.is_word, words))

    def display(self, spelling: str, continues: bool = False) -> str:
        """With the language's own marks, which read back as the plain ones."""
        opening = "" if continues else self._opening_marks.get(spelling[-1:], "")
        return opening + spelling.translate(self._marks)


def _sampling(file: ModelFile) -> Sampling:
    if "prompt" not in file.settings:  # a named model
        inverse_temperature = prompts.INVERSE_TEMPERATURES.get(file.id, prompts.INVERSE_TEMPERATURE)
        return Sampling(prompts.MARGIN, inverse_temperature, prompts.REPETITION_PENALTY, prompts.BREVITY_PENALTY)
    return Sampling(
        margin=file.setting("cutoff", int, 1, 16 * NAT),
        inverse_temperature=file.setting("inverse_temperature", int, 1, 16 * NAT),
        repetition_penalty=prompts.REPETITION_PENALTY,
        brevity_penalty=file.setting("brevity_penalty", int, 0, NAT),
    )


def _marks(file: ModelFile) -> tuple[dict[int, str], dict[str, str]]:
    """What stands for each plain mark, and what opens a sentence that ends in it."""
    if "alphabet" not in file.tensors:
        return {}, {}
    marks, openings = file.setting("marks", dict), file.setting("opening_marks", dict)
    for mark, own in marks.items():
        if not (isinstance(own, str) and len(own) == 1 and text.simplified(own) == mark):
            raise invalid("setting 'marks'")
    if any(opening not in OPENING_MARKS.values() for opening in openings.values()):
        raise invalid("setting 'opening_marks'")
    return str.maketrans(marks), openings


load = LlmModel
