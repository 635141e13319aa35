"""A Llama-style transformer whose logits are the same, bit for bit, on every machine and in any batch.

Weights are int8, scaled by row. Activations are float64 between products, and are rounded to integers for every sum.
The functions below run unchanged under numba and under torch; transformer_runs.py drives them.
"""

from typing import NamedTuple

import numpy as np

from stego.backends.matrix import PANEL
from stego.backends.ops import Ints, clamp, shared
from stego.methods.llm.transformer_ops import (
    Reals,
    blend,
    fixed,
    in_units,
    look_up,
    product,
    reach,
    remember,
    root,
    rotate,
    shortfalls,
    sum_of_squares,
)  # fmt: skip
from stego.store.file import ModelFile, invalid

HEAD = 64  # numbers in an attention head
POSITIONS = 1024
STEPS = 256.0  # to a nat, in logits and in the tables
EXPONENTIALS = 5632  # entries of 2^30 e^-x; the last is 0
SIGMOID_REACH = 4096  # the sigmoid's table runs this many steps either way
ONE = 1 << 30  # in the tables
SCALE_ONE = 1 << 28  # in the weights' scales
GAIN_ONE = 1 << 24
EPSILON = 1e-5


class Matrix(NamedTuple):
    weights: Ints  # packed for numba; [outputs, inputs] for torch
    scales: Reals  # [outputs]


class Layer(NamedTuple):
    attention_gain: Reals
    query: Matrix
    key: Matrix
    value: Matrix
    output: Matrix
    feed_gain: Reals
    gate: Matrix
    up: Matrix
    down: Matrix


class Tables(NamedTuple):
    cosines: Reals  # [POSITIONS, HEAD]
    sines: Reals  # likewise, the first half negated
    attention: Ints  # 2^18 e^-x
    sigmoid: Reals  # negative steps count from the end


class Network(NamedTuple):
    layers: tuple[Layer, ...]
    gain: Reals
    embedding: Matrix  # in and out
    tables: Tables


@shared
def quantise(x: Reals) -> tuple[Ints, Reals]:
    """Each token's row as 15-bit integers, and what one of them is worth."""
    unit = reach(x) * (1 / 32767) + 1e-30
    return in_units(x, unit), unit


@shared
def normalise(x: Reals, gain: Reals) -> tuple[Ints, Reals]:
    """RMSNorm, quantised. Dividing a row by its size changes only its unit."""
    coarse, step = quantise(x)
    size = root(sum_of_squares(coarse) * step * step * (1 / x.shape[1]) + EPSILON)
    gained, unit = quantise(x * gain)
    return gained, unit / size


@shared
def linear(quantised: tuple[Ints, Reals], matrix: Matrix) -> Reals:
    return product(quantised[0], matrix.weights, matrix.scales, quantised[1])


@shared
def attend(x: Reals, positions: Ints, layer: Layer, keys: Ints, values: Ints, tables: Tables) -> Reals:
    """x: [tokens, width]. keys and values: [groups, positions, HEAD], which gain these tokens."""
    normal, by_head = normalise(x, layer.attention_gain), (len(x), -1, HEAD)
    query = rotate(linear(normal, layer.query).reshape(by_head), tables.cosines, tables.sines, positions)
    key = rotate(linear(normal, layer.key).reshape(by_head), tables.cosines, tables.sines, positions)
    remember(keys, positions, fixed(key, 2.0**14, 2.0**23))
    remember(values, positions, fixed(linear(normal, layer.value).reshape(by_head), 2.0**16, 2.0**24))
    # A nat is 2^31 here: 2^14 from the query, 2^14 from the key, and the square root of HEAD.
    short = shortfalls(fixed(query, 2.0**14, 2.0**23), keys, positions)  # [tokens, heads, positions]
    weights = look_up(tables.attention, clamp((short + (1 << 22)) >> 23, 0, EXPONENTIALS - 1))
    mixed = blend(weights, values).reshape(len(x), -1) * 2.0**-16
    return linear(quantise(mixed), layer.output)


@shared
def feed_forward(x: Reals, layer: Layer, tables: Tables) -> Reals:
    normal = normalise(x, layer.feed_gain)
    gate = linear(normal, layer.gate)
    opened = look_up(tables.sigmoid, fixed(gate, STEPS, float(SIGMOID_REACH)))
    return linear(quantise(gate * opened * linear(normal, layer.up)), layer.down)


@shared
def advance(x: Reals, positions: Ints, layer: Layer, keys: Ints, values: Ints, tables: Tables) -> Reals:
    x = x + attend(x, positions, layer, keys, values, tables)
    return x + feed_forward(x, layer, tables)


@shared
def predict(x: Reals, gain: Reals, embedding: Matrix) -> Ints:
    """Logits, in STEPS: [tokens, vocabulary]."""
    return fixed(linear(normalise(x, gain), embedding), STEPS, 2.0**20)


def embed(network: Network, tokens: np.ndarray) -> np.ndarray:
    weights, scales = network.embedding
    return weights[tokens // PANEL, :, tokens % PANEL].reshape(len(tokens), -1) * scales[tokens, None]


def load(file: ModelFile) -> Network:
    """Every shape is checked here, and every index into a table is clamped above: kernels check nothing."""
    width, inner = (HEAD * file.setting(name, int, 1, 128) for name in ("heads", "inner_panels"))
    grouped = HEAD * file.setting("groups", int, 1, 128)
    if width % grouped:
        raise invalid("setting 'groups'")

    def matrix(name: str, outputs: int, inputs: int) -> Matrix:
        weights = file.tensor(f"{name}.weights", np.int8, (outputs // PANEL, inputs // 2, PANEL, 2))
        return Matrix(weights, file.tensor(f"{name}.scales", np.int32, (outputs,)) / SCALE_ONE)

    def gain(name: str) -> np.ndarray:
        return file.tensor(name, np.int32, (width,)) / GAIN_ONE

    layers = tuple(
        Layer(
            attention_gain=gain(f"{n}.attention_gain"),
            query=matrix(f"{n}.query", width, width),
            key=matrix(f"{n}.key", grouped, width),
            value=matrix(f"{n}.value", grouped, width),
            output=matrix(f"{n}.output", width, width),
            feed_gain=gain(f"{n}.feed_gain"),
            gate=matrix(f"{n}.gate", inner, width),
            up=matrix(f"{n}.up", inner, width),
            down=matrix(f"{n}.down", width, inner),
        )
        for n in range(file.setting("layers", int, 1, 64))
    )
    vocabulary = PANEL * file.setting("vocabulary_panels", int, 1, 1024)
    return Network(layers, gain("gain"), matrix("embedding", vocabulary, width), _tables(file))


def exponentials(file: ModelFile) -> np.ndarray:
    table = file.tensor("exponentials", np.int32, (EXPONENTIALS,), 0, ONE)
    if table[0] != ONE or table[-1]:  # the best score must count, and a position that lies ahead must not
        raise invalid("tensor 'exponentials'")
    return table


def _tables(file: ModelFile) -> Tables:
    cosines, sines = (file.tensor(name, np.int32, (POSITIONS, HEAD // 2)) / ONE for name in ("cosines", "sines"))
    sigmoid = file.tensor("sigmoid", np.int32, (2 * SIGMOID_REACH + 1,)) / ONE
    return Tables(
        np.hstack([cosines, cosines]),
        np.hstack([-sines, sines]),
        exponentials(file) >> 12,
        np.roll(sigmoid, -SIGMOID_REACH),
    )
