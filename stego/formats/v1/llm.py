"""The LLM in format 1: one run of the coder, from the first token after 3, 10 or 30 words on."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from stego.errors import InputError
from stego.formats.v1 import OPENING_WORDS, Tokens, llm_window
from stego.formats.v1.envelope import SALT_BYTES, SMALLEST, Payload
from stego.formats.v1.text import fold, spell, tokens, words
from stego.methods.llm.model import LlmModel
from stego.methods.llm.prose import NAT, Prose, Sampling

MOST_TOKENS = 8000  # in a cover
LEAD_TOKENS = 400  # before the payload: the longest opening, and the words that fill it up
PLAIN_TOKENS = 16  # no payload is shorter
FIRST_TOKENS = 18  # enough to drop most texts that the model did not write
TOKENS_AT_ONCE = 36
LARGEST_PAYLOAD = SMALLEST + 2 + llm_window.LONGEST_SECRET

Share = tuple[int, int, int]


class Rules:
    """What format 1 needs of a model beside its network, under one topic."""

    def __init__(self, model: LlmModel, topic: str | None, device: str) -> None:
        self.model, self.predictor, file = model, model.predictor(device), model.file
        self.word_counts: list[int] = file.tensor("word_counts", np.uint8, (3,), 1, OPENING_WORDS).tolist()
        self.sampling = Sampling(
            margin=file.setting("margin", int, 1, 10 * NAT),
            inverse_temperature=file.setting("coolness", int, 1, 2 * NAT),
            repetition_penalty=file.setting("staleness", int, 0, 16 * NAT),
        )
        self.prompt = tuple(llm_window.stored_prompt(model, "before_topic" if topic else "cover"))
        self.topic = self._topic_tokens(topic) if topic else []

    def decompress(self, body: bytes, limit: int) -> bytes | None:
        return llm_window.decompress(self.model, self.predictor, body, limit)

    def _topic_tokens(self, topic: str) -> list[int]:
        """Its words alone count, so that the receiver may type it in any case, spacing and punctuation."""
        found = [word for word in words(tokens(topic)) if word[0].isalnum()]
        if not found:
            raise InputError("The topic has no words. Give the sender's, or leave it out.", field="topic")
        subject = self.model.tokeniser.encode(fold(" " + " ".join(found)).encode())
        return subject[: llm_window.PROMPT_TOKENS] + llm_window.stored_prompt(self.model, "after_topic")


class Passage:
    """A text from a cover's first word on, and its tokens' shares. All word counts use the same pass."""

    def __init__(self, rules: Rules, source: Tokens, on_read: Callable[[int], object]) -> None:
        """`on_read` is told of the characters that go through the network."""
        self._rules, self._source, self._on_read = rules, source, on_read
        self._tokeniser = rules.model.tokeniser
        self._prose = Prose(rules.model.rules, rules.sampling)
        self._waiting: Iterator[int] | None = None
        self.shares: list[Share] = []
        self.firsts: dict[int, tuple[int, Share]] = {}  # by word count: where a payload would begin, and with what

    def is_plain(self, count: int) -> bool:
        """Whether a payload after `count` words would start by the rules. This needs no pass through the network."""
        prose, plain = Prose(self._rules.model.rules, self._rules.sampling), 0
        for token in islice(self._encoded(4 * count + 2 * PLAIN_TOKENS + 20), LEAD_TOKENS + PLAIN_TOKENS):
            if plain or self._words_before(prose, token) == count:
                if self._rules.model.rules.kinds[token] not in (prose.allowed() if plain else prose.new_word()):
                    return False
                plain += 1
                if plain == PLAIN_TOKENS:
                    return True
            prose.add(token)
        return False

    def extend(self) -> bool:
        """Read a few more tokens, if there are any."""
        self._waiting = self._waiting or islice(self._encoded(MOST_TOKENS), MOST_TOKENS)
        batch = list(islice(self._waiting, TOKENS_AT_ONCE if self.shares else FIRST_TOKENS))
        self._on_read(len(self._tokeniser.decode(batch)))
        rules, prose = self._rules, self._prose
        places = range(len(self.shares), len(self.shares) + len(batch))
        rows = llm_window.predictions(rules.predictor, rules.prompt, rules.topic, prose.tokens + batch, places)
        for token, logits in zip(batch, rows, strict=True):
            if (count := self._words_before(prose, token)) in rules.word_counts:
                self.firsts[count] = len(self.shares), prose.table(logits, prose.new_word()).share(token)
            self.shares.append(prose.table(logits, prose.allowed()).share(token))
            prose.add(token)
        return bool(batch)

    def payload(self, count: int) -> Payload:
        return Payload(self._batches(count), most=LARGEST_PAYLOAD - SALT_BYTES)

    def tokens_in(self, model_tokens: int) -> int:
        """How many of the format's tokens the first so many of the model's make."""
        return len(tokens(self._tokeniser.decode(self._prose.tokens[:model_tokens]).decode(errors="ignore")))

    def _batches(self, count: int) -> Iterator[np.ndarray]:
        while count not in self.firsts:
            if not self.extend():
                return
        done, first = self.firsts[count]
        yield np.array([first])
        done += 1
        while done < len(self.shares) or self.extend():
            batch = self.shares[done:]
            done += len(batch)
            yield np.array(batch)

    def _encoded(self, count: int) -> Iterator[int]:
        return self._tokeniser.lazily(b" " + spell(self._source(count)).encode(errors="replace"))

    def _words_before(self, prose: Prose, token: int) -> int:
        """The word count for which this token would be the payload's first, or 0."""
        return prose.words * self._tokeniser.pieces[token].startswith(b" ")
