"""What the model sees of a text: a prompt, then a window of the latest tokens. So time is linear in the text."""

from collections.abc import Sequence

import numpy as np

from stego.methods.llm.transformer_runs import Transformer

WINDOW = 256  # when it is full, the next token starts it afresh
KEPT = 96  # with this many of its last tokens


class Prompt:
    """Read once, for any number of texts."""

    def __init__(self, transformer: Transformer, tokens: Sequence[int], device: str) -> None:
        self.transformer, self.device = transformer, device
        self.run = transformer.run(len(tokens), device)
        self.logits = self.run.feed(tokens)[0]


class Context:
    def __init__(self, prompt: Prompt) -> None:
        self._start = prompt.run.length
        self._run = prompt.transformer.run(self._start + WINDOW, prompt.device)
        self._run.resume(prompt.run)
        self._window: list[int] = []
        self.logits = prompt.logits  # for the next token

    def read(self, tokens: Sequence[int]) -> list[np.ndarray]:
        """Take in the tokens, and return the logits that each was predicted by."""
        rows = [self.logits]
        while tokens:
            if len(self._window) == WINDOW:
                self._window = self._window[-KEPT:]
                self._run.length = self._start
                self._run.feed(self._window, wanted=0)
            room = WINDOW - len(self._window)
            fitting, tokens = tokens[:room], tokens[room:]
            self._window += fitting
            rows.extend(self._run.feed(fitting, wanted=len(fitting)))
        self.logits = rows.pop()
        return rows
