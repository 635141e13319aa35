"""How much range each layer's queries, keys and values need, so that no text can make attention clip them.

The bounds come from the weights alone. Their sums are of integers, so all machines agree on them.
"""

import math

import numpy as np

from stego.backends.matrix import unpack
from stego.methods.llm.transformer import GAIN_ONE, MAX_HEADROOM, ONE, SCALE_ONE, Config, Units

GAIN_STEPS = 16  # gains are rounded up to sixteenths, which keeps the sums of squares within int64
LARGEST_STEPS = 1 << 17


def tensors(config: Config, converted: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    units = Units.with_headroom(config.head_dim)
    turned = math.sqrt(2) * int(converted["cosines"][0, 0]) / ONE  # RoPE mixes two numbers, and YaRN scales them
    # The part of its range that a number of size 1 takes up.
    shares = {"query": turned * units.query / 2**23, "key": turned * units.key / 2**23, "value": units.value / 2**24}
    made = {}
    for n in range(config.n_layers):
        bits = [_bits(share * _largest(config, converted, n, name)) for name, share in shares.items()]
        made[f"{n}.headroom"] = np.array(bits, np.uint8)
    return made


def _bits(ranges: float) -> int:
    return next((bits for bits in range(MAX_HEADROOM) if ranges <= 1 << bits), MAX_HEADROOM)


def _largest(config: Config, converted: dict[str, np.ndarray], n: int, name: str) -> float:
    """A normalised vector's length is the root of its size, and Cauchy-Schwarz bounds its product with a row."""
    if (head_gain := converted.get(f"{n}.{name}_gain")) is not None:
        return int(np.abs(head_gain).max()) / GAIN_ONE * math.sqrt(config.head_dim)
    gain = np.abs(converted[f"{n}.attention_gain"].astype(np.int64)) // (GAIN_ONE // GAIN_STEPS) + 1
    weights = unpack(converted[f"{n}.{name}.weights"]).astype(np.int64)
    lengths = np.sqrt((weights * weights) @ np.minimum(gain, LARGEST_STEPS) ** 2) / GAIN_STEPS
    bounds = lengths * (converted[f"{n}.{name}.scales"] / SCALE_ONE) * math.sqrt(config.dim)
    return float((bounds + np.abs(converted.get(f"{n}.{name}.biases", 0)) / GAIN_ONE).max())
