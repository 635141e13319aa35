"""A two-layer character LSTM in integers.

Fixed point: gates and hidden values have 15 fraction bits, the cell 12, and what enters a gate 8. A logit counts
1/128ths of a nat. H is the number of units, V the size of the alphabet.

It is fed a symbol plus V inside a quotation. Left to remember that itself, it drifts into speech without quotes.
"""

from typing import NamedTuple

import numpy as np

from stego.backends.matrix import PANEL, multiply, multiply_tensors, pack
from stego.backends.ops import Ints, clamp, copy, kernel, shared
from stego.store.file import ModelFile, invalid

ONE = 1 << 15
GATE_UNIT = 1 << 8
LOGIT_UNIT = 1 << 7
SCALE_BITS = 32
CURVE = 4096  # entries of the sigmoid and tanh tables, over -8..8
MOST_UNITS = 1024
# A hidden value is under 2^15, so a row whose weights' magnitudes sum to this much cannot overflow an int32.
HEAVIEST_ROW = 1 << 16
EXP_ENTRIES = 2048
EXP_PEAK = 1 << 22
MOST_SYMBOLS = 128


class Layer(NamedTuple):
    weights: Ints  # [outputs, inputs] int8, packed for the device
    scales: Ints  # [outputs]
    biases: Ints  # [2V, outputs] in the first layer, where they hold the embedding; otherwise [1, outputs]


class Lstm(NamedTuple):
    first: Layer  # h1 -> 4H: input, forget, candidate and output gates
    second: Layer  # h1 and h2 -> 4H
    head: Layer  # h2 -> V
    sigmoid: Ints
    tanh: Ints
    exp: Ints  # a symbol's frequency, by how far its logit is below the best


class State(NamedTuple):
    hidden: Ints  # [lanes, 2H]: h1, then h2
    cells: Ints  # [lanes, 2H]
    sums: Ints  # room for the products
    logits: Ints  # [lanes, V]


def load(file: ModelFile, symbols: int) -> Lstm:
    units = file.setting("units", int, PANEL // 4, MOST_UNITS)
    if units % (PANEL // 4):
        raise invalid("setting 'units'")

    def layer(name: str, outputs: int, inputs: int, bias_rows: int = 1) -> Layer:
        weights = file.tensor(f"{name}.weights", np.int8, (outputs, inputs), -127, 127)
        if np.abs(weights).sum(1, dtype=np.int32).max() > HEAVIEST_ROW:
            raise invalid(f"tensor '{name}.weights'")
        return Layer(
            pack(weights),
            file.tensor(f"{name}.scales", np.int32, (outputs,), 0, 1 << 28),
            file.tensor(f"{name}.biases", np.int32, (bias_rows, outputs), -1 << 24, 1 << 24),
        )

    return Lstm(
        layer("first", 4 * units, units, 2 * symbols),
        layer("second", 4 * units, 2 * units),
        layer("head", symbols, units),
        file.tensor("sigmoid", np.int32, (CURVE,), 0, ONE - 1),
        file.tensor("tanh", np.int32, (CURVE,), 1 - ONE, ONE - 1),
        file.tensor("exp", np.int64, (EXP_ENTRIES,), 1, EXP_PEAK),
    )


def blank_state(net: Lstm, lanes: int) -> State:
    gates = len(net.first.scales)
    return State(
        np.zeros((lanes, gates // 2), np.int16),
        np.zeros((lanes, gates // 2), np.int32),
        np.empty((lanes, max(gates, MOST_SYMBOLS)), np.int32),
        np.empty((lanes, len(net.head.scales)), np.int32),
    )


@shared
def _scaled(sums: Ints, scale: Ints, bias: Ints) -> Ints:
    return ((sums * scale) >> SCALE_BITS) + bias


@shared
def _on_curve(x: Ints) -> Ints:
    return clamp(x + CURVE // 2, 0, CURVE - 1)


@shared
def _cell(
    enter: Ints, forget: Ints, new: Ints, leave: Ints, cell: Ints, sigmoid: Ints, tanh: Ints
) -> tuple[Ints, Ints]:
    """The next hidden and cell values, from each gate's place on its curve."""
    cell = (sigmoid[forget] * cell + ((sigmoid[enter] * tanh[new]) >> 3) + ONE // 2) >> 15
    return (sigmoid[leave] * tanh[_on_curve(cell >> 4)] + ONE // 2) >> 15, cell


@kernel
def _update(
    gates: np.ndarray,
    scales: np.ndarray,
    biases: np.ndarray,
    hidden: np.ndarray,
    cells: np.ndarray,
    sigmoid: np.ndarray,
    tanh: np.ndarray,
) -> None:
    """One layer of one lane. Two loops, so that the first is vectorised even where table look-ups are not."""
    units = len(cells)
    for at in range(4 * units):
        gates[at] = _on_curve(_scaled(gates[at], scales[at], biases[at]))
    places = gates.view(np.uint32)  # unsigned, so that indexing needs no check for a negative
    enter, forget, new, leave = places[:units], places[units:], places[2 * units :], places[3 * units :]
    for at in range(units):
        hidden[at], cells[at] = _cell(enter[at], forget[at], new[at], leave[at], cells[at], sigmoid, tanh)


@kernel
def advance(net: Lstm, state: State, inputs: np.ndarray) -> None:
    """Feed each of the first lanes its input, and leave the logits of the next in `state.logits`."""
    hidden, cells, sums, logits = state
    hidden = hidden[: len(inputs)]
    units = hidden.shape[1] // 2
    for depth, layer in enumerate((net.first, net.second)):
        first, last = depth * units, (depth + 1) * units
        multiply(hidden, layer.weights, sums)  # the first layer reads only the first half
        for lane in range(len(inputs)):
            biases = layer.biases[0 if depth else inputs[lane]]
            own_hidden, own_cells = hidden[lane][first:last], cells[lane][first:last]
            _update(sums[lane], layer.scales, biases, own_hidden, own_cells, net.sigmoid, net.tanh)
    multiply(hidden[:, units:], net.head.weights, sums)
    for lane in range(len(inputs)):
        for at in range(logits.shape[1]):
            logits[lane, at] = _scaled(sums[lane, at], net.head.scales[at], net.head.biases[0, at])


def advance_tensors(net: Lstm, h1: Ints, h2: Ints, c1: Ints, c2: Ints, inputs: Ints) -> tuple[Ints, ...]:
    """`advance` in torch. The hidden and cell values are [lanes, H]; returns them anew, and then the logits."""
    import torch

    def update(layer: Layer, x: Ints, biases: Ints, cell: Ints) -> tuple[Ints, Ints]:
        gates = _on_curve(_scaled(multiply_tensors(x, layer.weights), layer.scales, biases))
        enter, forget, new, leave = gates.chunk(4, -1)
        return _cell(enter, forget, new, leave, cell, net.sigmoid, net.tanh)

    h1, c1 = update(net.first, h1, net.first.biases[inputs], c1)
    h2, c2 = update(net.second, torch.cat((h1, h2), -1), net.second.biases, c2)
    logits = _scaled(multiply_tensors(h2, net.head.weights), net.head.scales, net.head.biases)
    return h1, h2, c1, c2, logits


@kernel
def read(net: Lstm, state: State, inputs: np.ndarray) -> np.ndarray:
    """The logits after each input of one lane: [inputs, V]."""
    logits = np.empty((len(inputs), state.logits.shape[1]), np.int32)
    for at in range(len(inputs)):
        advance(net, state, inputs[at : at + 1])
        copy(state.logits[0], logits[at])
    return logits


@kernel
def frequencies(logits: np.ndarray, moves: np.ndarray, exp: np.ndarray) -> np.ndarray:
    """The table for the next symbol. Those with a negative move are not allowed."""
    best = -(1 << 40)
    for symbol, logit in enumerate(logits):
        if moves[symbol] >= 0:
            best = max(best, logit)
    table = np.zeros(len(logits), np.int64)
    for symbol, logit in enumerate(logits):
        if moves[symbol] >= 0:
            table[symbol] = exp[min(best - logit, EXP_ENTRIES - 1)]
    return table
