"""The LLM method, as the pipeline sees it."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise

import numpy as np

from stego import limits
from stego.backends import devices
from stego.compression import Compressor
from stego.envelope import Keys
from stego.errors import InputError, LimitError
from stego.methods import selection
from stego.methods.base import Draft, Guess, Model, Options
from stego.methods.llm import diagnosis, reading, wording
from stego.methods.llm.compressor import LlmCompressor
from stego.methods.llm.context import Prompt
from stego.methods.llm.prose import OPENING_TOKENS, Rules
from stego.methods.llm.tokeniser import Tokeniser
from stego.methods.llm.transformer_runs import Transformer
from stego.methods.llm.writing import Writer
from stego.progress import Reporter
from stego.randomness import chance
from stego.store.file import ModelFile, invalid
from stego.text import openings
from stego.text.canonical import fold, tokens
from stego.text.damage import Finding
from stego.text.obscenities import is_obscene
from stego.text.paste import Begin, Paste, opening_key

PROMPTS = ("cover", "before_topic", "after_topic", "secret")
PROMPT_TOKENS = 256  # in each of those, and in a topic
WORK_BYTES = 10_000  # candidates times payload
TRIES = 5  # to write a cover with no obscenity in it
DIAGNOSED_BEGINS = 3
STREAMED_CHARACTERS = 1000
SAMPLE_BYTES = 16
LONG_WORD = 7


class LlmModel(Model):
    method = "llm"
    keywords = frozenset({"candidates", "opening", "topic", "pool"})
    secret_limit = limits.LLM_SECRET_BYTES

    def __init__(self, file: ModelFile) -> None:
        super().__init__(file)
        self.transformer = Transformer(file)
        last = self.transformer.vocabulary - 1
        self.tokeniser = Tokeniser(file, self.transformer.vocabulary)
        self.rules = Rules(file, self.tokeniser)
        self.counts: list[int] = file.tensor("word_counts", np.uint8, (3,), 1, limits.OPENING_WORDS).tolist()
        self.prompts = {name: file.tensor(f"prompt.{name}", np.int32, (None,), 0, last).tolist() for name in PROMPTS}
        if not all(0 < len(prompt) <= PROMPT_TOKENS for prompt in self.prompts.values()):
            raise invalid("prompts")
        if self.counts[-1] != limits.OPENING_WORDS or any(a >= b for a, b in pairwise(self.counts)):
            raise invalid("tensor 'word_counts'")
        self._familiar = {opening_key(tokens(fold(start))) for start in self.starts}
        # None of these refers to the model itself, which is therefore freed as soon as it is dropped.
        self._read_once = cache(partial(Prompt, self.transformer))
        secret_prompt = partial(self._read_once, tuple(self.prompts["secret"]), devices.CPU)
        self._compressor = LlmCompressor(self.id, self.rules, secret_prompt, file.setting("secret_end", int, 0, last))

    @property
    def compressor(self) -> Compressor:
        return self._compressor

    def prompt(self, options: Options) -> Prompt:
        """What comes before a cover. One with a topic is not kept."""
        if not options.topic:
            return self._read_once(tuple(self.prompts["cover"]), options.device)
        topic = self.tokeniser.encode(wording.subject(options.topic))[:PROMPT_TOKENS]
        whole = self.prompts["before_topic"] + topic + self.prompts["after_topic"]
        return Prompt(self.transformer, whole, options.device)

    def check_start(self, text: str) -> None:
        openings.check(text)
        read = wording.as_read(tokens(text))
        if (
            len(self.tokeniser.encode(read)) > OPENING_TOKENS
            or self.tokeniser.decode(self.tokeniser.encode(read)) != read
        ):
            raise InputError("The model cannot read this opening. Make it shorter, and in English.", field="opening")

    def sample(self) -> str:
        payload = chance.randbytes(SAMPLE_BYTES)
        return self._write(payload, Options(), Reporter()).text

    def write(self, keys: Keys, sealed: bytes, options: Options, report: Reporter) -> Draft:
        return self._write(keys.salt + sealed, options, report)

    def guesses(self, paste: Paste, options: Options, report: Reporter) -> Iterator[Guess]:
        return reading.guesses(self._begins(paste), self.counts, self._follower(options), report)

    def diagnose(self, paste: Paste, options: Options) -> Finding | None:
        follow, begins = self._follower(options), self._begins(paste)
        if begins and (found := diagnosis.lost_case(begins[0])):
            return found
        for begin in begins[:DIAGNOSED_BEGINS]:
            if found := diagnosis.finding(begin, follow(begin), self.counts, bool(options.topic)):
                return found
        return None

    def _write(self, payload: bytes, options: Options, report: Reporter) -> Draft:
        count = options.candidates or 1
        if count * len(payload) > WORK_BYTES:
            most = WORK_BYTES // len(payload)
            raise LimitError(f"For a secret this long, give at most {most} candidates.", field="candidates")
        prompt, pooled = self.prompt(options), not (options.opening or options.topic)
        starts = selection.draw_starts(options.pool, self.starts, count) if pooled else [options.opening or ""] * count
        texts, candidates = [], []
        for number, start in enumerate(starts):

            def moved(writer: Writer, fraction: float, done: int = number) -> None:
                report("Writing the text", (done + fraction) / count, lambda: [_whole_words(writer.text)])

            writer = self._clean(prompt, start, payload, moved, vary=start in starts[:number])
            texts.append(writer.text)
            candidates.append(writer.candidate)
        winner = selection.winner(candidates)
        return Draft(texts[winner], tuple(candidates), winner, starts[winner] if pooled else None)

    def _clean(
        self, prompt: Prompt, start: str, payload: bytes, moved: Callable[[Writer, float], None], vary: bool
    ) -> Writer:
        """Only the lead-in is left to chance, so another cover from the same start needs a word more than that."""
        if start:
            self.check_start(start)
        for tried in range(TRIES):
            writer = Writer(prompt, self.rules, start)
            fewest = writer.words + (vary or tried > 0)
            writer.lead_in(next((count for count in self.counts if count >= fewest), self.counts[-1]))
            writer.carry(payload, partial(moved, writer))
            if not is_obscene(fold(writer.written)):
                return writer
        raise InputError("The model kept writing words that no cover may hold. Try another topic or opening.")

    def _begins(self, paste: Paste) -> list[Begin]:
        return paste.begins(self._is_word, self._familiar)

    def _is_word(self, folded: str) -> bool:
        """For mending words broken across lines. The model writes no hyphens, and short words are mostly one token."""
        most = 1 if len(folded) < LONG_WORD else 3
        forms = (f" {form}".encode() for form in (folded, folded.capitalize()))
        return "-" not in folded and any(len(self.tokeniser.encode(form.split(b"'")[0])) <= most for form in forms)

    def _follower(self, options: Options) -> Callable[[Begin], reading.Trail]:
        prompt = cache(partial(self.prompt, options))  # not read at all for a text that breaks the rules everywhere
        return partial(reading.Trail, rules=self.rules, counts=self.counts, prompt=prompt)


def _whole_words(text: str) -> str:
    return text[-STREAMED_CHARACTERS:].rpartition(" ")[0]
