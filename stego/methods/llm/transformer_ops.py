"""What transformer.py needs beyond plain operators, once for numba and once for torch.

Here both see a block of tokens at once, and reductions keep their axis. Every sum is of integers below 2^53, so it
is exact in any order, and every other operation is a single IEEE one on float64.
"""

from typing import Any

import numpy as np

from stego.backends.matrix import PANEL, multiply, multiply_tensors
from stego.backends.ops import Ints, with_torch

Reals = Any  # a float64 array or tensor
MASKED = -(1 << 60)  # the score of a position that lies ahead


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


@with_torch(lambda x, weights, scales, row_scales: multiply_tensors(x, weights) * scales * row_scales)
def matmul(x: Ints, weights: Ints, scales: Reals, row_scales: Reals) -> Reals:
    """(x times the weights) * scales[output] * row_scales[row]."""
    sums = np.empty((len(x), len(weights) * PANEL), np.int64)
    multiply(x, weights, sums)
    out = np.empty(sums.shape)
    for row in range(len(x)):
        factor = row_scales[row, 0]
        for i in range(len(scales)):
            out[row, i] = sums[row, i] * scales[i] * factor
    return out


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


@with_torch(lambda cache, positions, x: cache.index_copy_(1, positions, x.transpose(0, 1).double()))
def write_cache(cache: Ints, positions: Ints, x: Ints) -> None:
    """cache [n_kv_heads, positions, head_dim] takes x [tokens, n_kv_heads, head_dim]."""
    for row, at in enumerate(positions):
        for group in range(len(cache)):
            for i in range(x.shape[2]):
                cache[group, at, i] = x[row, group, i]


def _by_group(x: Any, matrices: Any) -> Any:
    """Grouped-query attention: x [tokens, n_heads, m] times each head's matrix out of [n_kv_heads, m, n]."""
    tokens, heads, m = x.shape
    grouped = x.double().reshape(tokens, len(matrices), -1, m).transpose(0, 1).reshape(len(matrices), -1, m)
    out = (grouped @ matrices).reshape(len(matrices), tokens, heads // len(matrices), -1)
    return out.transpose(0, 1).reshape(tokens, heads, -1)


def _attention_scores(queries: Any, keys: Any, positions: Any) -> Any:
    ahead = positions.new_ones(keys.shape[1]).cumsum(0) - 1 > positions[:, None, None]
    scores = _by_group(queries, keys.transpose(1, 2)).long().masked_fill(ahead, MASKED)
    return scores - scores.amax(-1, keepdim=True)


@with_torch(_attention_scores)
def attention_scores(queries: Ints, keys: Ints, positions: Ints) -> Ints:
    """[tokens, heads, positions]: each query·key less that query's largest, as softmax wants them."""
    tokens, heads, head_dim = queries.shape
    out = np.full((tokens, heads, positions[-1] + 1), MASKED)
    for row in range(tokens):
        for head in range(heads):
            query, scores = queries[row, head], out[row, head]
            head_keys = keys[head // (heads // len(keys))]
            best = MASKED
            for at in range(positions[row] + 1):
                score = 0
                for i in range(head_dim):
                    score += query[i] * head_keys[at, i]
                scores[at], best = score, max(best, score)
            for at in range(positions[row] + 1):
                scores[at] -= best
    return out


@with_torch(lambda weights, values: _by_group(weights, values) / weights.sum(-1, keepdim=True).double())
def weighted_mean(weights: Ints, values: Ints) -> Reals:
    """[tokens, heads, head_dim]: the weighted mean of the values, as one division of two exact sums."""
    tokens, heads, seen = weights.shape
    out = np.empty((tokens, heads, values.shape[2]))
    sums = np.empty(values.shape[2], np.int64)
    for row in range(tokens):
        for head in range(heads):
            head_values = values[head // (heads // len(values))]
            total = 0
            sums[:] = 0
            for at in range(seen):
                weight = weights[row, head, at]
                if weight:
                    total += weight
                    for i in range(len(sums)):
                        sums[i] += weight * head_values[at, i]
            for i in range(len(sums)):
                out[row, head, i] = sums[i] / total
    return out
