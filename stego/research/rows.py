"""One text of a data set, with its figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from stego.formats import coder
from stego.formats.v2 import bits, text
from stego.methods.base import Coding, Model
from stego.research import tables
from stego.results import Hidden

COVER, CONTROL = "cover", "control"
# Logarithms may differ in their last bit from one machine to the next, and rounding keeps that out of the file.
DECIMALS = 4


@dataclass(frozen=True)
class Row:
    index: int  # a cover and its control share one
    label: str
    text: str
    method: str
    model: str  # the model's id
    coder: str
    candidates: int
    payload: str | None  # in hexadecimal
    serial: str | None
    bits: int  # of the payload, without those that the serial carries
    words: int
    tokens: int  # characters for CLLS, and words and marks for STBS
    bits_per_word: float
    bits_per_token: float
    perplexity: float  # per word, under the model
    cross_entropy: float  # the tokens' mean cost under the model, in bits
    entropy: float  # the mean of the model's tables, in bits
    divergence: float  # Kullback-Leibler, of the coder's tables from the model's, in bits per token


def of_cover(index: int, hidden: Hidden, model: Model, coding: Coding, device: str) -> Row:
    payload = hidden.draft.payload
    carried = len(payload) // 2 - bits.SERIAL_BYTES * model.info.has_serial
    return Row(
        index=index,
        label=COVER,
        text=hidden.text,
        candidates=len(hidden.candidates),
        payload=payload,
        serial=hidden.serial,
        **_figures(hidden.text, 8 * carried, model, coding, device),
    )


def of_control(index: int, sample: str, model: Model, device: str) -> Row:
    figures = _figures(sample, 0, model, Coding(), device)
    figures["coder"] = "none"
    return Row(index=index, label=CONTROL, text=sample, candidates=1, payload=None, serial=None, **figures)


def _figures(shown: str, carried: int, model: Model, coding: Coding, device: str) -> dict[str, Any]:
    spellings = [sentence.spelling for sentence in text.sentences(shown)]
    measured = np.array([_measure(step, coding) for step in tables.steps(model, spellings, device)])
    cross_entropy, entropy, divergence = measured.mean(0)
    words, tokens = _words(spellings), len(measured)
    ratios = {
        "bits_per_word": carried / words,
        "bits_per_token": carried / tokens,
        "perplexity": 2 ** (cross_entropy * tokens / words),
        "cross_entropy": cross_entropy,
        "entropy": entropy,
        "divergence": divergence,
    }
    names = {"method": model.method, "model": model.id, "coder": _name(coding)}
    rounded = {name: round(float(value), DECIMALS) for name, value in ratios.items()}
    return names | {"bits": carried, "words": words, "tokens": tokens} | rounded


def _measure(step: tables.Step, coding: Coding) -> tuple[float, float, float]:
    """The chosen token's cost, the table's entropy, and the coder's divergence from the table."""
    total = step.frequencies.sum()
    cost = np.log2(total / step.frequencies[step.chosen])
    possible = step.frequencies[step.frequencies > 0]
    entropy = (possible * np.log2(total / possible)).sum() / total
    if coding.optimal:  # the writer was certain to take this token
        return cost, entropy, cost
    if not coding.bits:  # arithmetic coding samples from the table itself
        return cost, entropy, 0.0
    likeliest = step.frequencies[coder.likeliest(step.frequencies, coding.bits) > 0]
    return cost, entropy, np.log2(total / (likeliest * len(likeliest))).mean()


def _words(spellings: Sequence[str]) -> int:
    return sum(spelling.count(" ") + 1 for spelling in spellings)


def _name(coding: Coding) -> str:
    if coding.optimal:
        return f"optimal-{coding.bits}"
    return f"fixed-{coding.bits}" if coding.bits else "arithmetic"
