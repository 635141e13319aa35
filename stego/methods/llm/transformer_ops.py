"""What transformer.py needs beyond plain operators, once for numba and once for torch.

Here both see a block of tokens at once, and reductions keep their axis. Every sum is of integers below 2^53, so it
is exact in any order, and every other operation is a single IEEE one on float64.
"""

from typing import Any

import numpy as np

from stego.backends.crew import in_parts
from stego.backends.matrix import PANEL, multiply_in_halves, multiply_panel
from stego.backends.ops import Ints, with_torch

Reals = Any  # a float64 array or tensor
PREFETCH_PAIRS = 128


@with_torch(lambda x, factor, limit: (x * factor).clamp(-limit, limit).round().long())
def fixed_point(x: Reals, factor: float, limit: float) -> Ints:
    """x * factor, held within ±limit and rounded half to even."""
    out = np.empty(x.shape, np.int32)
    source, target = x.reshape(-1), out.reshape(-1)
    for i in range(len(source)):
        target[i] = np.int32(np.rint(min(max(source[i] * factor, -limit), limit)))
    return out


@with_torch(lambda x, scale: (x / scale).round().long())
def in_units(x: Reals, scale: Reals) -> Ints:
    """x / scale, rounded half to even. It must fit an int16."""
    out = np.empty(x.shape, np.int16)
    for row in range(len(x)):
        divisor = scale[row, 0]
        for i in range(x.shape[1]):
            out[row, i] = np.int32(np.rint(x[row, i] / divisor))
    return out


@with_torch(lambda x: x.abs().amax(-1, keepdim=True))
def absmax(x: Reals) -> Reals:
    """Each row's largest magnitude."""
    bits = x.view(np.int64)  # without their signs floats sort like integers, whose maximum vectorises
    out = np.empty((len(x), 1), np.int64)
    for row in range(len(x)):
        largest = 0
        for i in range(x.shape[1]):
            largest = max(largest, bits[row, i] & 0x7FFF_FFFF_FFFF_FFFF)
        out[row, 0] = largest
    return out.view(np.float64)


@with_torch(lambda x: (x * x).sum(-1, keepdim=True).double())
def sum_of_squares(x: Ints) -> Reals:
    out = np.empty((len(x), 1))
    for row in range(len(x)):
        squares = 0
        for i in range(x.shape[1]):
            squares += x[row, i] * x[row, i]
        out[row, 0] = squares
    return out


# On a CPU torch leaves square roots to a vector library that does not promise the last bit.
@with_torch(lambda x: x.sqrt() if x.is_cuda else x.new_tensor(np.sqrt(x.numpy())))
def sqrt(x: Reals) -> Reals:
    return np.sqrt(x)


@with_torch(lambda x, weights, scales, row_scales, _crew: multiply_in_halves(x, weights) * scales * row_scales)
def matmul(x: Ints, weights: Ints, scales: Reals, row_scales: Reals, crew: Any) -> Reals:
    """(x times the weights) * scales[output] * row_scales[row]."""
    sums, out = np.empty((len(x), len(scales)), np.int64), np.empty((len(x), len(scales)))
    if len(x):
        _matmul_panel(crew, len(weights), (x, weights, scales, row_scales, sums, out))
    return out


@in_parts
def _matmul_panel(panel: int, x: Ints, weights: Ints, scales: Reals, row_scales: Reals, sums: Ints, out: Reals) -> None:
    multiply_panel(x, weights, sums, panel, PREFETCH_PAIRS)
    left = np.uint64(panel * PANEL)  # unsigned, so that indexing needs no check for a negative
    for row in range(len(x)):
        factor = row_scales[row, 0]
        for i in range(left, left + np.uint64(PANEL)):
            out[row, i] = sums[row, i] * scales[i] * factor


@with_torch(lambda table, index: table[index])
def look_up(table: Any, index: Ints) -> Any:
    """A negative index counts from the end."""
    out = np.empty(index.shape, table.dtype)
    source, target = index.reshape(-1), out.reshape(-1)
    for i in range(len(source)):
        target[i] = table[source[i]]
    return out


@with_torch(lambda x, cosines, sines, at: x * cosines[at][:, None] + x.roll(x.shape[2] // 2, 2) * sines[at][:, None])
def rope(x: Reals, cosines: Reals, sines: Reals, positions: Ints) -> Reals:
    """Rotary position embedding: x [tokens, heads, head_dim] * cosines + (x with its halves swapped) * sines."""
    out = np.empty(x.shape)
    half = x.shape[2] // 2
    for row, at in enumerate(positions):
        for head in range(x.shape[1]):
            for i in range(half):
                low, high = x[row, head, i], x[row, head, half + i]
                out[row, head, i] = low * cosines[at, i] + high * sines[at, i]
                out[row, head, half + i] = high * cosines[at, half + i] + low * sines[at, half + i]
    return out


@with_torch(lambda x, rows: x[rows])
def take_rows(x: Reals, rows: Ints) -> Reals:
    out = np.empty((len(rows), x.shape[1]))
    for row in range(len(rows)):
        for i in range(x.shape[1]):
            out[row, i] = x[rows[row], i]
    return out
