"""RoPE's frequencies under each published kind of scaling. Call these within a decimal context."""

import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any

TURN = Decimal("6.283185307179586476925286766559005768394")

Parameters = dict[str, Any]  # as in config.json


def frequencies(head_dim: int, parameters: Parameters) -> list[Decimal]:
    """The angle by which each pair of a head turns from one position to the next."""
    plain = [(Decimal(parameters["rope_theta"]).ln() * -2 * pair / head_dim).exp() for pair in range(head_dim // 2)]
    scaling = SCALINGS[parameters["rope_type"]]
    if scaling is None:
        return plain
    slowing = 1 - 1 / Decimal(parameters["factor"])
    shares = (min(max(share, Decimal(0)), Decimal(1)) for share in scaling(plain, parameters))
    return [frequency * (1 - share * slowing) for frequency, share in zip(plain, shares, strict=True)]


def amplitude(parameters: Parameters) -> Decimal:
    """YaRN sharpens attention, by making its cosines and sines larger."""
    if parameters["rope_type"] != "yarn":
        return Decimal(1)
    return Decimal(parameters.get("attention_factor") or 1 + Decimal(max(parameters["factor"], 1)).ln() / 10)


# Each of these says how far every pair is slowed: from 0, not at all, to 1, by the whole factor.


def _linear(plain: list[Decimal], parameters: Parameters) -> list[Decimal]:
    return [Decimal(1)] * len(plain)


def _llama3(plain: list[Decimal], parameters: Parameters) -> list[Decimal]:
    low, high = Decimal(parameters["low_freq_factor"]), Decimal(parameters["high_freq_factor"])
    turns = (frequency * parameters["original_max_position_embeddings"] / TURN for frequency in plain)
    return [(high - count) / (high - low) for count in turns]


def _yarn(plain: list[Decimal], parameters: Parameters) -> list[Decimal]:
    def pair_that_turns(times: float) -> Decimal:
        wavelength = parameters["original_max_position_embeddings"] / Decimal(times)
        return len(plain) * (wavelength / TURN).ln() / Decimal(parameters["rope_theta"]).ln()

    low, high = pair_that_turns(parameters.get("beta_fast") or 32), pair_that_turns(parameters.get("beta_slow") or 1)
    if parameters.get("truncate", True):
        low, high = Decimal(math.floor(low)), Decimal(math.ceil(high))
    low, high = max(low, Decimal(0)), min(high, Decimal(2 * len(plain) - 1))
    return [(pair - low) / (high - low or Decimal("0.001")) for pair in range(len(plain))]


SCALINGS: dict[str, Callable[[list[Decimal], Parameters], list[Decimal]] | None] = {
    "default": None,
    "dynamic": None,  # it begins only past the length that the model was trained on
    "linear": _linear,
    "llama3": _llama3,
    "yarn": _yarn,
}
