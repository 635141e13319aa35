"""A Llama-style transformer whose logits are the same, bit for bit, on every machine and in any batch.

Weights are int8, scaled by row. Activations are float64 between products, and are rounded to integers for every sum.
The functions below run unchanged under numba and under torch; transformer_runs.py drives them.
"""

import math
from typing import NamedTuple

import numpy as np

from stego.backends.matrix import PANEL
from stego.backends.ops import Ints, clamp, shared
from stego.methods.llm.transformer_ops import (
    Reals,
    absmax,
    attention_scores,
    fixed_point,
    in_units,
    look_up,
    matmul,
    rope,
    sqrt,
    sum_of_squares,
    weighted_mean,
    write_cache,
)
from stego.store.file import ModelFile, invalid

POSITIONS = 1024
MAX_HEAD_DIM = 128  # so that a query times a key, of 23 bits each, sums to 2^53 at most
STEPS = 256.0  # to a nat, in logits and in the tables
EXPONENTIALS = 5632  # entries of 2^30 e^-x; the last is 0
SIGMOID_RANGE = 4096  # the sigmoid's table runs this many steps either way
ONE = 1 << 30  # in the tables
SCALE_ONE = 1 << 28  # in the weights' scales
GAIN_ONE = 1 << 24  # in RMSNorm's gains
EPSILON = 1e-5  # RMSNorm's


class Config(NamedTuple):
    n_layers: int
    n_heads: int
    n_kv_heads: int
    head_dim: int
    hidden_dim: int  # inside the feed-forward block
    vocab_size: int

    @property
    def dim(self) -> int:
        return self.n_heads * self.head_dim

    @property
    def kv_dim(self) -> int:
        return self.n_kv_heads * self.head_dim

    def settings(self) -> dict[str, int]:
        """As a model file states it. The file gives `head_dim` by the width of its RoPE tables."""
        return {
            "layers": self.n_layers,
            "heads": self.n_heads,
            "groups": self.n_kv_heads,
            "inner_panels": self.hidden_dim // PANEL,
            "vocabulary_panels": self.vocab_size // PANEL,
        }

    @classmethod
    def from_file(cls, file: ModelFile) -> "Config":
        config = cls(
            n_layers=file.setting("layers", int, 1, 64),
            n_heads=file.setting("heads", int, 1, 128),
            n_kv_heads=file.setting("groups", int, 1, 128),
            head_dim=2 * file.tensor("cosines", np.int32, (POSITIONS, None)).shape[1],
            hidden_dim=PANEL * file.setting("inner_panels", int, 1, 128),
            vocab_size=PANEL * file.setting("vocabulary_panels", int, 1, 1024),
        )
        if not 0 < config.head_dim <= MAX_HEAD_DIM:
            raise invalid("tensor 'cosines'")
        if config.n_heads % config.n_kv_heads or config.kv_dim % PANEL:
            raise invalid("setting 'groups'")
        return config


class Matrix(NamedTuple):
    weights: Ints  # packed for numba; [outputs, inputs] for torch
    scales: Reals  # [outputs]


class Block(NamedTuple):
    attention_norm: Reals
    query: Matrix
    key: Matrix
    value: Matrix
    output: Matrix
    ffn_norm: Reals
    gate: Matrix
    up: Matrix
    down: Matrix


class Tables(NamedTuple):
    cosines: Reals  # [POSITIONS, head_dim]
    sines: Reals  # likewise, the first half negated
    softmax: Ints  # 2^18 e^-x
    sigmoid: Reals  # negative steps count from the end


class Network(NamedTuple):
    layers: tuple[Block, ...]
    norm: Reals
    embedding: Matrix  # also the output layer
    tables: Tables


@shared
def quantise(x: Reals) -> tuple[Ints, Reals]:
    """Each token's row as 15-bit integers, and the scale that turns them back."""
    scale = absmax(x) * (1 / 32767) + 1e-30
    return in_units(x, scale), scale


@shared
def rmsnorm(x: Reals, gain: Reals) -> tuple[Ints, Reals]:
    """The result is quantised, so dividing a row by its root mean square changes only its scale."""
    rounded, step = quantise(x)
    rms = sqrt(sum_of_squares(rounded) * step * step * (1 / x.shape[1]) + EPSILON)
    gained, scale = quantise(x * gain)
    return gained, scale / rms


@shared
def linear(quantised: tuple[Ints, Reals], matrix: Matrix) -> Reals:
    return matmul(quantised[0], matrix.weights, matrix.scales, quantised[1])


@shared
def attention(x: Reals, positions: Ints, layer: Block, keys: Ints, values: Ints, tables: Tables) -> Reals:
    """x: [tokens, dim]. keys and values: the caches, [n_kv_heads, positions, head_dim], which gain these tokens."""
    head_dim = keys.shape[2]
    by_head = (len(x), -1, head_dim)
    normed = rmsnorm(x, layer.attention_norm)
    query = rope(linear(normed, layer.query).reshape(by_head), tables.cosines, tables.sines, positions)
    key = rope(linear(normed, layer.key).reshape(by_head), tables.cosines, tables.sines, positions)
    value = linear(normed, layer.value).reshape(by_head)
    write_cache(keys, positions, fixed_point(key, 2.0**14, 2.0**23))
    write_cache(values, positions, fixed_point(value, 2.0**16, 2.0**24))

    # A nat is 2^31 in the scores: 2^17 from the query and 2^14 from the key. So a step of the table is 2^23.
    scaled_query = fixed_point(query, 2.0**17 / math.sqrt(head_dim), 2.0**23)
    scores = attention_scores(scaled_query, keys, positions)  # [tokens, n_heads, positions]
    steps = ((1 << 22) - scores) >> 23
    weights = look_up(tables.softmax, clamp(steps, 0, EXPONENTIALS - 1))
    attended = weighted_mean(weights, values).reshape(len(x), -1) * 2.0**-16
    return linear(quantise(attended), layer.output)


@shared
def feed_forward(x: Reals, layer: Block, tables: Tables) -> Reals:
    """SwiGLU."""
    normed = rmsnorm(x, layer.ffn_norm)
    gate = linear(normed, layer.gate)
    silu = gate * look_up(tables.sigmoid, fixed_point(gate, STEPS, float(SIGMOID_RANGE)))
    return linear(quantise(silu * linear(normed, layer.up)), layer.down)


@shared
def decoder_layer(x: Reals, positions: Ints, layer: Block, keys: Ints, values: Ints, tables: Tables) -> Reals:
    x = x + attention(x, positions, layer, keys, values, tables)
    return x + feed_forward(x, layer, tables)


@shared
def lm_head(x: Reals, norm: Reals, embedding: Matrix) -> Ints:
    """Logits, in STEPS: [tokens, vocab_size]."""
    return fixed_point(linear(rmsnorm(x, norm), embedding), STEPS, 2.0**20)


def embed(network: Network, tokens: np.ndarray) -> np.ndarray:
    weights, scales = network.embedding
    return weights[tokens // PANEL, :, tokens % PANEL].reshape(len(tokens), -1) * scales[tokens, None]


def load(file: ModelFile, config: Config) -> Network:
    """Every shape is checked here, and every index into a table is clamped above: kernels check nothing."""
    dim, kv_dim, hidden_dim = config.dim, config.kv_dim, config.hidden_dim

    def matrix(name: str, outputs: int, inputs: int) -> Matrix:
        weights = file.tensor(f"{name}.weights", np.int8, (outputs // PANEL, inputs // 2, PANEL, 2))
        return Matrix(weights, file.tensor(f"{name}.scales", np.int32, (outputs,)) / SCALE_ONE)

    def gain(name: str) -> np.ndarray:
        return file.tensor(name, np.int32, (dim,)) / GAIN_ONE

    layers = tuple(
        Block(
            attention_norm=gain(f"{n}.attention_gain"),
            query=matrix(f"{n}.query", dim, dim),
            key=matrix(f"{n}.key", kv_dim, dim),
            value=matrix(f"{n}.value", kv_dim, dim),
            output=matrix(f"{n}.output", dim, dim),
            ffn_norm=gain(f"{n}.feed_gain"),
            gate=matrix(f"{n}.gate", hidden_dim, dim),
            up=matrix(f"{n}.up", hidden_dim, dim),
            down=matrix(f"{n}.down", dim, hidden_dim),
        )
        for n in range(config.n_layers)
    )
    embedding = matrix("embedding", config.vocab_size, dim)
    return Network(layers, gain("gain"), embedding, _tables(file, config))


def exponentials(file: ModelFile) -> np.ndarray:
    table = file.tensor("exponentials", np.int32, (EXPONENTIALS,), 0, ONE)
    if table[0] != ONE or table[-1]:  # the best score must count, and a masked position must not
        raise invalid("tensor 'exponentials'")
    return table


def _tables(file: ModelFile, config: Config) -> Tables:
    shape = (POSITIONS, config.head_dim // 2)
    cosines = file.tensor("cosines", np.int32, shape) / ONE
    sines = file.tensor("sines", np.int32, shape) / ONE
    sigmoid = file.tensor("sigmoid", np.int32, (2 * SIGMOID_RANGE + 1,)) / ONE
    return Tables(
        cosines=np.hstack([cosines, cosines]),
        sines=np.hstack([-sines, sines]),
        softmax=exponentials(file) >> 12,
        sigmoid=np.roll(sigmoid, -SIGMOID_RANGE),
    )
