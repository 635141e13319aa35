"""A Llama-style transformer whose logits are the same, bit for bit, on every machine and in any batch.

Weights are int8, scaled by row. Activations are float64 between products, and are rounded to integers for every sum.
The functions below run unchanged under numba and under torch; passes.py and on_torch.py drive them.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from stego.backends.matrix import PANEL
from stego.backends.ops import Ints, shared
from stego.methods.llm.attention import Batch, attend, write_cache
from stego.methods.llm.transformer_ops import (
    Reals,
    absmax,
    fixed_point,
    in_units,
    look_up,
    matmul,
    rope,
    sqrt,
    sum_of_squares,
)
from stego.store.file import ModelFile, invalid

POSITIONS = 1024
MAX_HEAD_DIM = 128  # so that a query times a key, of 23 bits each, sums to 2^53 at most
STEPS = 256.0  # to a nat, in logits and in the tables
EXPONENTIALS = 5632  # entries of 2^30 e^-x; the last is 0
SIGMOID_RANGE = 4096  # the sigmoid's table runs this many steps either way
ONE = 1 << 30  # in the tables
SCALE_ONE = 1 << 28  # in the weights' scales
GAIN_ONE = 1 << 24  # in RMSNorm's gains, and in biases
EPSILON = 1e-5  # RMSNorm's, unless the file states another
MAX_HEADROOM = 8  # bits; see Units
MAX_LAYERS, MAX_HEADS = 128, 128
MAX_DIM, MAX_HIDDEN_DIM, MAX_VOCAB_SIZE = 1 << 14, 1 << 16, 1 << 18


class Config(NamedTuple):
    n_layers: int
    n_heads: int
    n_kv_heads: int
    head_dim: int
    hidden_dim: int  # inside the feed-forward block
    vocab_size: int
    dim: int  # of the residual stream
    epsilon: float = EPSILON

    @property
    def query_dim(self) -> int:
        return self.n_heads * self.head_dim

    @property
    def kv_dim(self) -> int:
        return self.n_kv_heads * self.head_dim

    def settings(self) -> dict[str, int | float]:
        """As a model file states it, without the defaults. The file gives `head_dim` by its RoPE tables' width."""
        settings: dict[str, int | float] = {
            "layers": self.n_layers,
            "heads": self.n_heads,
            "groups": self.n_kv_heads,
            "inner_panels": self.hidden_dim // PANEL,
            "vocabulary_panels": self.vocab_size // PANEL,
        }
        if self.dim != self.query_dim:
            settings["width_panels"] = self.dim // PANEL
        if self.epsilon != EPSILON:
            settings["norm_epsilon"] = self.epsilon
        return settings

    @classmethod
    def from_file(cls, file: ModelFile) -> "Config":
        n_heads = file.setting("heads", int, 1, MAX_HEADS)
        head_dim = 2 * file.tensor("cosines", np.int32, (POSITIONS, None)).shape[1]
        config = cls(
            n_layers=file.setting("layers", int, 1, MAX_LAYERS),
            n_heads=n_heads,
            n_kv_heads=file.setting("groups", int, 1, MAX_HEADS),
            head_dim=head_dim,
            hidden_dim=PANEL * file.setting("inner_panels", int, 1, MAX_HIDDEN_DIM // PANEL),
            vocab_size=PANEL * file.setting("vocabulary_panels", int, 1, MAX_VOCAB_SIZE // PANEL),
            dim=n_heads * head_dim,
        )
        if "width_panels" in file.settings:
            config = config._replace(dim=PANEL * file.setting("width_panels", int, 1, MAX_DIM // PANEL))
        if "norm_epsilon" in file.settings:
            config = config._replace(epsilon=file.setting("norm_epsilon", float, 1e-12, 1.0))
        if not 0 < config.head_dim <= MAX_HEAD_DIM:
            raise invalid("tensor 'cosines'")
        if config.n_heads % config.n_kv_heads or config.kv_dim % PANEL:
            raise invalid("setting 'groups'")
        return config


class Matrix(NamedTuple):
    weights: Ints  # packed for numba; [outputs, inputs] for torch
    scales: Reals  # [outputs]
    biases: Reals  # [outputs], or empty


class Units(NamedTuple):
    """What attention multiplies by before it rounds to integers, which have 23 bits or, for values, 24.

    Qwen's keys are far larger than Llama's, so a file may give a layer headroom: each bit of it doubles a range.
    """

    query: float  # with softmax's 1 / sqrt(head_dim)
    key: float
    value: float
    step_bits: int  # a step of the softmax table is 2 to this power in the scores

    @classmethod
    def with_headroom(cls, head_dim: int, query: int = 0, key: int = 0, value: int = 0) -> "Units":
        # Without headroom a nat is 2^31 in the scores: 2^17 from the query and 2^14 from the key.
        query_unit = (1 << (17 - query)) / math.sqrt(head_dim)
        return cls(query_unit, float(1 << (14 - key)), float(1 << (16 - value)), 23 - query - key)


class Block(NamedTuple):
    attention_norm: Reals
    query: Matrix
    key: Matrix
    value: Matrix
    output: Matrix
    query_norm: Reals  # [head_dim], or empty
    key_norm: Reals
    units: Units
    ffn_norm: Reals
    gate: Matrix
    up: Matrix
    down: Matrix


class Tables(NamedTuple):
    cosines: Reals  # [POSITIONS, head_dim]
    sines: Reals  # likewise, the first half negated
    softmax: Ints  # 2^18 e^-x
    sigmoid: Reals  # negative steps count from the end
    epsilon: float  # RMSNorm's


@dataclass(frozen=True)
class Embedding:
    """No kernel sees it, so it stays packed and on the CPU."""

    weights: np.ndarray
    scales: np.ndarray


class Network(NamedTuple):
    layers: tuple[Block, ...]
    norm: Reals
    head: Matrix  # shares the embedding's weights, unless the file has a head of its own
    tables: Tables
    embedding: Embedding


@shared
def quantise(x: Reals) -> tuple[Ints, Reals]:
    """Each token's row as 15-bit integers, and the scale that turns them back."""
    scale = absmax(x) * (1 / 32767) + 1e-30
    return in_units(x, scale), scale


@shared
def root_mean_square(x: Reals, epsilon: float) -> Reals:
    rounded, step = quantise(x)
    return sqrt(sum_of_squares(rounded) * step * step * (1 / x.shape[1]) + epsilon)


@shared
def rmsnorm(x: Reals, gain: Reals, epsilon: float) -> tuple[Ints, Reals]:
    """The result is quantised, so dividing a row by its root mean square changes only its scale."""
    gained, scale = quantise(x * gain)
    return gained, scale / root_mean_square(x, epsilon)


@shared
def head_norm(x: Reals, gain: Reals, epsilon: float) -> Reals:
    """RMSNorm of each head of x [tokens, heads * head_dim] by itself, in a model that has a gain for it."""
    if len(gain) == 0:
        return x
    heads = x.reshape(-1, len(gain))
    return (heads * gain / root_mean_square(heads, epsilon)).reshape(len(x), -1)


@shared
def linear(quantised: tuple[Ints, Reals], matrix: Matrix, crew: Any) -> Reals:
    product = matmul(quantised[0], matrix.weights, matrix.scales, quantised[1], crew)
    return product + matrix.biases if len(matrix.biases) else product


@shared
def attention(x: Reals, batch: Batch, depth: int, layer: Block, tables: Tables) -> Reals:
    """x: [tokens, dim]. Each token's cache gains its key and value for this layer."""
    by_head, units, crew = (len(x), -1, tables.cosines.shape[1]), layer.units, batch.crew
    normed = rmsnorm(x, layer.attention_norm, tables.epsilon)
    flat_query = head_norm(linear(normed, layer.query, crew), layer.query_norm, tables.epsilon)
    flat_key = head_norm(linear(normed, layer.key, crew), layer.key_norm, tables.epsilon)
    query = rope(flat_query.reshape(by_head), tables.cosines, tables.sines, batch.positions)
    key = rope(flat_key.reshape(by_head), tables.cosines, tables.sines, batch.positions)
    value = linear(normed, layer.value, crew).reshape(by_head)
    write_cache(batch, depth, fixed_point(key, units.key, 2.0**23), fixed_point(value, units.value, 2.0**24))

    scaled_query = fixed_point(query, units.query, 2.0**23)
    attended = attend(batch, depth, scaled_query, key.shape[1], tables.softmax, units.step_bits)
    return linear(quantise(attended * (1 / units.value)), layer.output, crew)


@shared
def feed_forward(x: Reals, layer: Block, tables: Tables, crew: Any) -> Reals:
    """SwiGLU."""
    normed = rmsnorm(x, layer.ffn_norm, tables.epsilon)
    gate = linear(normed, layer.gate, crew)
    silu = gate * look_up(tables.sigmoid, fixed_point(gate, STEPS, float(SIGMOID_RANGE)))
    return linear(quantise(silu * linear(normed, layer.up, crew)), layer.down, crew)


@shared
def decoder_layer(x: Reals, batch: Batch, depth: int, layer: Block, tables: Tables) -> Reals:
    x = x + attention(x, batch, depth, layer, tables)
    return x + feed_forward(x, layer, tables, batch.crew)


@shared
def lm_head(x: Reals, norm: Reals, head: Matrix, epsilon: float, crew: Any) -> Ints:
    """Logits, in STEPS: [tokens, vocab_size]."""
    return fixed_point(linear(rmsnorm(x, norm, epsilon), head, crew), STEPS, 2.0**20)


def embed(network: Network, tokens: np.ndarray) -> np.ndarray:
    weights, scales = network.embedding.weights, network.embedding.scales
    return weights[tokens // PANEL, :, tokens % PANEL].reshape(len(tokens), -1) * scales[tokens, None]


def load(file: ModelFile, config: Config) -> Network:
    """Every shape is checked here, and every index into a table is clamped above: kernels check nothing."""
    dim, query_dim, kv_dim, hidden_dim = config.dim, config.query_dim, config.kv_dim, config.hidden_dim

    def vector(name: str, length: int) -> np.ndarray:
        """Gains or biases. They are int64 only where one is too large for int32."""
        is_wide = name in file.tensors and file.tensors[name].dtype == np.int64
        return file.tensor(name, np.int64 if is_wide else np.int32, (length,)) / GAIN_ONE

    def optional_vector(name: str, length: int) -> np.ndarray:
        return vector(name, length) if name in file.tensors else np.zeros(0)

    def matrix(name: str, outputs: int, inputs: int) -> Matrix:
        weights = file.tensor(f"{name}.weights", np.int8, (outputs // PANEL, inputs // 2, PANEL, 2))
        scales = file.tensor(f"{name}.scales", np.int32, (outputs,)) / SCALE_ONE
        return Matrix(weights, scales, optional_vector(f"{name}.biases", outputs))

    def units(name: str) -> Units:
        bits = file.tensor(name, np.uint8, (3,), 0, MAX_HEADROOM).tolist() if name in file.tensors else []
        return Units.with_headroom(config.head_dim, *bits)

    layers = tuple(
        Block(
            attention_norm=vector(f"{n}.attention_gain", dim),
            query=matrix(f"{n}.query", query_dim, dim),
            key=matrix(f"{n}.key", kv_dim, dim),
            value=matrix(f"{n}.value", kv_dim, dim),
            output=matrix(f"{n}.output", dim, query_dim),
            query_norm=optional_vector(f"{n}.query_gain", config.head_dim),
            key_norm=optional_vector(f"{n}.key_gain", config.head_dim),
            units=units(f"{n}.headroom"),
            ffn_norm=vector(f"{n}.feed_gain", dim),
            gate=matrix(f"{n}.gate", hidden_dim, dim),
            up=matrix(f"{n}.up", hidden_dim, dim),
            down=matrix(f"{n}.down", dim, hidden_dim),
        )
        for n in range(config.n_layers)
    )
    embedding = matrix("embedding", config.vocab_size, dim)
    head = matrix("head", config.vocab_size, dim) if "head.weights" in file.tensors else embedding
    tables = _tables(file, config)
    return Network(layers, vector("gain", dim), head, tables, Embedding(embedding.weights, embedding.scales))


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
        epsilon=config.epsilon,
    )
