"""Perplexity under a language model that had no part in writing or choosing the texts."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from stego.errors import ModelError
from stego.progress import Reporter

MOST_TOKENS = 256  # of a text; the rest is not read


def pretrained(kind: str, name: str, field: str, **settings: Any) -> tuple[Any, Any]:
    """The tokeniser and the model of this `transformers` class, from the Hub or a folder."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model = getattr(transformers, kind).from_pretrained(name, dtype=torch.float32, use_safetensors=True, **settings)
        return transformers.AutoTokenizer.from_pretrained(name), model
    except (OSError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise ModelError(f"Cannot load {name} as the {field}. {reason}", field=field) from None


def perplexities(texts: Sequence[str], name: str, device: str, report: Reporter) -> np.ndarray:
    """Of each text, per token. Line breaks count as spaces."""
    import torch

    report(f"Loading {name}")
    tokeniser, model = pretrained("AutoModelForCausalLM", name, "judge")
    model.to(device)
    first = tokeniser.eos_token_id if tokeniser.bos_token_id is None else tokeniser.bos_token_id
    results = []
    for text in report.over("Measuring perplexity", texts):
        tokens = tokeniser.encode(" ".join(text.split()), add_special_tokens=False)[:MOST_TOKENS]
        row = torch.tensor([first, *tokens], device=device)
        with torch.inference_mode():
            logits = model(row[None, :-1], use_cache=False).logits[0]
            results.append(math.exp(torch.nn.functional.cross_entropy(logits, row[1:]).item()))
    return np.array(results)
