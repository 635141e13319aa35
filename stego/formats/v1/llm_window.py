"""Format 1's window over an LLM's text, and the LLM as a compressor: every token at the model's own probability."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from stego.formats import coder
from stego.methods.llm.model import LlmModel
from stego.methods.llm.predictor import Predictor
from stego.store.file import invalid

WINDOW = 256  # tokens; when it is full, the next token starts it afresh
KEPT = 96  # with this many of its last tokens
PROMPT_TOKENS = 256  # in each stored prompt, and in a topic
LONGEST_SECRET = 1_000  # bytes


def stored_prompt(model: LlmModel, name: str) -> list[int]:
    tokens = model.file.tensor(f"prompt.{name}", np.int32, (None,), 0, model.transformer.vocabulary - 1)
    if not 0 < len(tokens) <= PROMPT_TOKENS:
        raise invalid("prompts")
    return tokens.tolist()


def predictions(
    predictor: Predictor, prompt: tuple[int, ...], topic: Sequence[int], tokens: Sequence[int], places: range
) -> list[np.ndarray]:
    """The logits that predict the tokens at these places."""
    rows: list[np.ndarray] = []
    for start, group in groupby(places, _window_start):
        same = list(group)
        rows.extend(predictor.logits(prompt, [*topic, *tokens[start : same[-1]]], len(same)))
    return rows


def _window_start(place: int) -> int:
    stride = WINDOW - KEPT
    return max(0, -(-(place - WINDOW) // stride) * stride)


def decompress(model: LlmModel, predictor: Predictor, body: bytes, _limit: int) -> bytes | None:
    prompt = tuple(stored_prompt(model, "secret"))
    end = model.file.setting("secret_end", int, 0, model.transformer.vocabulary - 1)
    source, tokens = coder.stream(body), list[int]()
    while len(data := model.tokeniser.decode(tokens)) <= LONGEST_SECRET:
        [logits] = predictions(predictor, prompt, [], tokens, range(len(tokens), len(tokens) + 1))
        weights = model.rules.exponentials.take(logits.max() - logits, mode="clip")
        tokens.append(coder.choose(source, (weights << 31) // weights.sum() + 1))
        if tokens[-1] == end:
            return data
    return None
