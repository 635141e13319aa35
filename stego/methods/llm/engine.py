"""Writing and reading LLM sentences, a token at a time."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stego.formats import coder
from stego.formats.v2 import prompts
from stego.formats.v2.bits import STREAM_BYTES
from stego.formats.v2.text import LONGEST_SENTENCE
from stego.methods import evidence
from stego.methods.base import MISFIT_BITS, Coding, Engine, Lane, Scored, Written
from stego.methods.llm import answers
from stego.methods.llm.predictor import Predictor, shared_length
from stego.methods.llm.prose import Prose, Sampling, Table, TokenKind, TokenRules
from stego.randomness import rng

FIRST_TOKENS = 12  # enough to drop most sentences that the model did not write
AFTERMATH = 2  # tokens after a change, whose cost shows whether it was a slip
TOKEN_BITS, TAIL_BITS = 3.0, 4.0
TOKEN_EVIDENCE = 0.4  # for each token that is in its table at all, which a person's often is not


class MessageSoFar(NamedTuple):
    """A context: the message so far."""

    tokens: tuple[int, ...] = ()
    characters: int = 0


class LlmEngine(Engine):
    fresh = MessageSoFar()

    def __init__(self, predictor: Predictor, rules: TokenRules, sampling: Sampling, prompter: answers.Prompter) -> None:
        self._predictor, self._rules, self._sampling = predictor, rules, sampling
        self._prompter = prompter
        self._prompt, self._heading = prompter.for_message()

    def write(self, lanes: Sequence[Lane], coding: Coding) -> list[Written | None]:
        return [self._write(lane) for lane in lanes]

    def read(self, context: MessageSoFar, spelling: str, codings: Sequence[Coding]) -> Scored:
        tokens = self._encode(spelling)
        if len(tokens) > prompts.SENTENCE_TOKENS or len(spelling) > LONGEST_SENTENCE:
            kept = tokens[:-1][: prompts.SENTENCE_TOKENS - 1] + tokens[-1:]
            return Scored({}, 0.0, _after(context, kept, spelling))
        shares, human_bits = self._shares(context, tokens)
        return Scored.of({Coding(): shares}, human_bits, _after(context, tokens, spelling))

    def gains(self, context: MessageSoFar, spelling: str, others: Sequence[str]) -> tuple[list[float], int]:
        """One pass gives the table at each place, and a near spelling is judged by the first token that it changes."""
        tokens = self._encode(spelling)[: prompts.SENTENCE_TOKENS]
        prose, tables = Prose(self._rules, self._sampling, context.tokens), []
        rows = self._predictor.logits(self._prompt, [*self._heading, *context.tokens, *tokens[:-1]], len(tokens))
        for token, logits in zip(tokens, rows, strict=True):
            tables.append(prose.table(logits, prose.allowed()))
            prose.add(token)
        costs = [min(_bits(table, token), MISFIT_BITS) for table, token in zip(tables, tokens, strict=True)]
        misfit = next((at for at, cost in enumerate(costs) if cost == MISFIT_BITS), None)

        def gain(other: list[int]) -> float:
            start = shared_length(tokens, other)
            kept = shared_length(tokens[start:][::-1], other[start:][::-1])
            end, new = len(tokens) - kept, len(other) - kept - start
            if start == len(tables) or (misfit is not None and not start <= misfit <= end + AFTERMATH):
                return -math.inf
            # The tokens after the first are not read, and are taken to cost what tokens usually do.
            own = sum(costs[start : end + AFTERMATH])
            return own - _bits(tables[start], other[start]) - TOKEN_BITS * (new + AFTERMATH - 1) - TAIL_BITS * (new > 1)

        return [gain(self._encode(other)) for other in others], len(spelling)

    def ends_message(self, context: MessageSoFar) -> bool:
        return context == self.fresh

    def answer(self, start: str, reply_to: str | None, topic: str | None) -> str | None:
        prompt, heading = self._prompter.for_answer(reply_to, topic)
        prose = Prose(self._rules, answers.SAMPLING, self._encode(start)[-prompts.SENTENCE_TOKENS :])
        stream = rng.randbytes(STREAM_BYTES)
        tokens, _ = self._sample(prompt, heading, prose, stream)
        return self._decode(tokens)

    def _write(self, lane: Lane) -> Written | None:
        start = self._encode(lane.start)[-prompts.SENTENCE_TOKENS :]
        prose = Prose(self._rules, self._sampling, [*lane.context.tokens, *start])
        tokens, shares = self._sample(self._prompt, self._heading, prose, lane.stream)
        if not tokens:
            return None
        spelling = self._decode(tokens)
        return Written(spelling, np.array(shares), _after(lane.context, tokens, spelling))

    def _sample(
        self, prompt: tuple[int, ...], heading: list[int], prose: Prose, stream: bytes
    ) -> tuple[list[int], list[tuple[int, int, int]]]:
        """The tokens that end the sentence, and their shares. Nothing if it does not end in time or read back."""
        source, given, shares = coder.stream(stream), len(prose.tokens), []
        # The last word of an opening stays as it is.
        allowed = prose.allowed() - {TokenKind.TAIL, TokenKind.CONTRACTION}
        for _ in range(prompts.SENTENCE_TOKENS):
            [logits] = self._predictor.logits(prompt, heading + prose.tokens)
            table = prose.table(logits, allowed)
            token = int(table.tokens[coder.choose(source, table.frequencies)])
            shares.append(table.share(token))
            prose.add(token)
            if prose.at_stop:
                tokens = prose.tokens[given:]
                return (tokens, shares) if self._rules.tokeniser.is_canonical(tokens) else ([], [])
            allowed = prose.allowed()
        return [], []

    def _shares(self, context: MessageSoFar, tokens: list[int]) -> tuple[np.ndarray, float]:
        """They are empty from the first token that does not fit. The network sees little past that one."""
        shares, human_bits = np.zeros((len(tokens), 3), np.int64), 0.0
        if not self._may_follow(context, tokens[:-1]):
            return shares, human_bits
        prose = Prose(self._rules, self._sampling, context.tokens)
        split = FIRST_TOKENS if len(tokens) > 2 * FIRST_TOKENS else len(tokens)
        for places in filter(None, (range(split), range(split, len(tokens)))):
            before = [*self._heading, *context.tokens, *tokens[: places[-1]]]
            rows = self._predictor.logits(self._prompt, before, len(places))
            for at, logits in zip(places, rows, strict=True):
                table = prose.table(logits, prose.allowed())
                shares[at] = low, high, _ = table.share(tokens[at])
                if low == high:
                    return shares, human_bits
                human_bits += evidence.human_bits(table.frequencies, int(table.tokens.searchsorted(tokens[at])))
                human_bits += TOKEN_EVIDENCE
                prose.add(tokens[at])
        return shares, human_bits

    def _may_follow(self, context: MessageSoFar, tokens: list[int]) -> bool:
        """Whether the tokens are of the allowed kinds, which takes no pass through the network."""
        prose = Prose(self._rules, self._sampling, context.tokens)
        for token in tokens:
            if self._rules.kinds[token] not in prose.allowed():
                return False
            prose.add(token)
        return True

    def _encode(self, spelling: str) -> list[int]:
        return self._rules.tokeniser.encode(f" {spelling}".encode()) if spelling else []

    def _decode(self, tokens: list[int]) -> str:
        return self._rules.tokeniser.decode(tokens).decode(errors="replace").lstrip()


def _bits(table: Table, token: int) -> float:
    low, high, whole = table.share(token)
    return math.log2(whole / (high - low)) if high > low else math.inf


def _after(context: MessageSoFar, tokens: list[int], spelling: str) -> MessageSoFar:
    longer = MessageSoFar((*context.tokens, *tokens), context.characters + 1 + len(spelling))
    is_full = longer.characters >= prompts.MESSAGE_CHARACTERS or len(longer.tokens) >= prompts.MESSAGE_TOKENS
    return MessageSoFar() if is_full else longer
