"""The transformer as a compressor: every token is allowed, at the probability that the model gives it."""

from collections.abc import Callable

import numpy as np

from stego import limits
from stego.formats import coder
from stego.methods.llm.context import Context, Prompt
from stego.methods.llm.prose import Rules
from stego.progress import Reporter

TOKENS_AT_ONCE = 72


class LlmCompressor:
    def __init__(self, model_id: str, rules: Rules, prompt: Callable[[], Prompt], end: int) -> None:
        self.id = model_id
        self._tokeniser, self._exponentials = rules.tokeniser, rules.exponentials
        self._prompt, self._end = prompt, end

    def compress(self, data: bytes, report: Reporter) -> bytes | None:
        tokens = self._tokeniser.encode(data)
        if self._tokeniser.decode(tokens) != data or self._end in tokens:  # a few control characters have no token
            return None
        tokens.append(self._end)
        context, shares = Context(self._prompt()), []
        for first in range(0, len(tokens), TOKENS_AT_ONCE):
            report("Compressing the secret", first / len(tokens))
            batch = tokens[first : first + TOKENS_AT_ONCE]
            shares += [coder.share(self._table(row), t) for row, t in zip(context.read(batch), batch, strict=True)]
        return coder.compress(np.array(shares, np.int64))

    def decompress(self, body: bytes, limit: int, report: Reporter) -> bytes | None:
        context, chooser, data = Context(self._prompt()), coder.Chooser(coder.compressed_stream(body)), b""
        while (token := chooser.choose(self._table(context.logits))) != self._end:
            report("Unpacking the secret", chooser.fraction)
            data += self._tokeniser.pieces[token]
            if len(data) > min(limit, limits.LLM_SECRET_BYTES):
                return None
            context.read([token])
        return data

    def _table(self, logits: np.ndarray) -> np.ndarray:
        weights = self._exponentials.take(logits.max() - logits, mode="clip")
        return (weights << 31) // weights.sum() + 1
