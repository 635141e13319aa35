"""The key-value cache, and attention over it, once for numba and once for torch.

The cache is paged: a text has a list of pages of PAGE positions each. So it grows without copying, and texts that begin
with the same prompt share its pages. Keys and values are integers of at most 24 bits, which float32 holds exactly.
Every sum is of integers below 2^53, so in float64 it is exact in any order, fused or not.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from stego.backends.crew import in_parts
from stego.backends.matrix import has_wide_registers, prefetch, repeated
from stego.backends.ops import Ints, clamp, llvm, shared, subroutine, with_torch
from stego.methods.llm.transformer_ops import Reals

# On the CPU a page is [layers, n_kv_heads, keys or values, PAGE * padded(head_dim)]. Its keys are [head_dim, PAGE] and
# its values [PAGE, head_dim], so that both of attention's products read along rows.
PAGE = 32  # positions
KEYS, VALUES = 0, 1
PREFETCH_FLOATS = 2048  # how far ahead the cache is asked for: from keys to their values, with heads of 64
MASKED = -(1 << 60)  # the score of a position that lies ahead


class Batch(NamedTuple):
    """Where the tokens of one pass stand. Each may belong to another text."""

    positions: Ints  # [tokens]
    pages: Any  # for numba, the addresses of each token's pages: [tokens, pages]. For torch, PageTable
    crew: Any  # numba's board


class PageTable(NamedTuple):
    store: Any  # [layers, keys or values, pages, PAGE, n_kv_heads, head_dim]
    common: Any  # the pages with which every token's text begins: [pages]
    own: Any  # the rest: [tokens, pages]
    cells: Any  # where each token's key and value go, as page * PAGE + offset: [tokens]


@shared
def padded(length: int) -> int:
    return (length + PAGE - 1) // PAGE * PAGE


@shared
def _softmax_weight(gap: Ints, table: Ints, step_bits: int) -> Ints:
    """For a score that lies so far below the best."""
    steps = (gap + (1 << (step_bits - 1))) >> step_bits
    return table[clamp(steps, 0, len(table) - 1)]


def _write_tensors(batch: Batch, depth: int, keys: Any, values: Any) -> None:
    for pages, new in zip(batch.pages.store[depth], (keys, values), strict=True):
        pages.flatten(0, 1).index_copy_(0, batch.pages.cells, new.float())


@with_torch(_write_tensors)
def write_cache(batch: Batch, depth: int, keys: Ints, values: Ints) -> None:
    """keys and values: [tokens, n_kv_heads, head_dim]."""
    tokens, groups, head_dim = keys.shape
    width = padded(head_dim)
    for token in range(tokens):
        page, offset = batch.positions[token] // PAGE, batch.positions[token] % PAGE
        for group in range(groups):
            place = _place(depth, groups, group, width)
            cache = _floats_at(batch.pages[token, page] + place)
            for i in range(head_dim):
                cache[i * PAGE + offset] = keys[token, group, i]
            for i in range(head_dim):
                cache[(PAGE + offset) * width + i] = values[token, group, i]


def _attend_tensors(batch: Batch, depth: int, queries: Any, groups: int, table: Any, step_bits: int) -> Any:
    import torch

    store, common, own, _ = batch.pages
    tokens, _, head_dim = queries.shape
    # The common pages are read once for all. Letters: token, group, head in the group, position, dimension.
    common_keys, common_values = (pages[common].flatten(0, 1).double() for pages in store[depth])
    own_keys, own_values = (pages[own].flatten(1, 2).double() for pages in store[depth])
    grouped = queries.double().reshape(tokens, groups, -1, head_dim)
    common_scores = torch.einsum("tghd,pgd->tghp", grouped, common_keys)
    scores = torch.cat([common_scores, torch.einsum("tghd,tpgd->tghp", grouped, own_keys)], -1).long()
    ahead = torch.arange(scores.shape[-1], device=scores.device) > batch.positions[:, None, None, None]
    scores = scores.masked_fill(ahead, MASKED)
    weights = _softmax_weight(scores.amax(-1, keepdim=True) - scores, table, step_bits).double()
    sums = torch.einsum("tghp,pgd->tghd", weights[..., : len(common_keys)], common_values)
    sums = sums + torch.einsum("tghp,tpgd->tghd", weights[..., len(common_keys) :], own_values)
    return (sums / weights.sum(-1, keepdim=True)).reshape(tokens, -1)


@with_torch(_attend_tensors)
def attend(batch: Batch, depth: int, queries: Ints, groups: int, table: Ints, step_bits: int) -> Reals:
    """[tokens, n_heads * head_dim]: each head's weighted mean of the values, as one division of two exact sums."""
    tokens, heads, head_dim = queries.shape
    out = np.empty((tokens, heads * head_dim))
    scratch = np.empty((tokens * heads, padded(head_dim) + batch.pages.shape[1] * PAGE))
    _attend_group(batch.crew, tokens * groups, (batch, depth, queries, groups, table, step_bits, scratch, out))
    return out


@in_parts
def _attend_group(
    part: int, batch: Batch, depth: int, queries: Ints, groups: int, table: Ints, step_bits: int, scratch: Any, out: Any
) -> None:
    """The heads of one token that share their keys. A head's row of `scratch` is a vector, and then its scores."""
    tokens, heads, head_dim = queries.shape
    group, token = part // tokens, part % tokens  # neighbouring parts read the same pages
    width, count, seen = padded(head_dim), heads // groups, batch.positions[token] + 1
    first_head = group * count
    top = token * heads + first_head
    place = _place(depth, groups, group, width)
    pages = padded(seen) // PAGE

    for n in range(count):
        for i in range(head_dim):
            scratch[top + n, i] = queries[token, first_head + n, i]
        scratch[top + n][width:] = 0
    for page in range(pages):
        _add_products(scratch, top, count, 0, head_dim, batch.pages[token, page] + place, PAGE, width + page * PAGE)

    for n in range(count):
        row, scores = scratch[top + n], scratch[top + n][width:]
        best = np.int64(MASKED)
        for at in range(seen):
            best = max(best, np.int64(scores[at]))
        for at in range(seen):
            scores[at] = _softmax_weight(best - np.int64(scores[at]), table, step_bits)
        row[:width] = 0
    for page in range(pages):
        values = batch.pages[token, page] + place + 4 * PAGE * width
        filled = min(PAGE, seen - page * PAGE)
        for left in range(0, width, PAGE):
            _add_products(scratch, top, count, width + page * PAGE, filled, values + 4 * left, width, left)

    for n in range(count):
        row, weights = scratch[top + n], scratch[top + n][width:]
        total = np.int64(0)
        for at in range(seen):
            total += np.int64(weights[at])
        means = out[token][(first_head + n) * head_dim :]
        for i in range(head_dim):
            means[i] = row[i] / total


@shared
def _place(depth: int, groups: int, group: int, width: int) -> int:
    """Of a layer's keys for one group, in bytes from the start of a page. Its values follow."""
    return (depth * groups + group) * 2 * PAGE * width * 4


@subroutine
def _add_products(
    rows: Any, top: int, count: int, first: int, length: int, matrix: int, stride: int, left: int
) -> None:
    """In `count` rows from `top`: row[left : left + PAGE] += row[first : first + length] @ matrix (an address)."""
    row = top
    while top + count - row >= 3:
        _tile(3, rows, row, first, length, matrix, stride, left)
        row += 3
    while row < top + count:
        _tile(1, rows, row, first, length, matrix, stride, left)
        row += 1


@llvm
def _floats_at(_typing: Any, _address: Any) -> Any:
    def generate(_context: Any, builder: ir.IRBuilder, _signature: Any, values: list[Any]) -> Any:
        return builder.inttoptr(values[0], ir.FloatType().as_pointer())

    return types.CPointer(types.float32)(types.int64), generate


@llvm
def _tile(
    _: Any, height: Any, rows: Any, top: Any, first: Any, length: Any, matrix: Any, stride: Any, left: Any
) -> Any:
    """`_add_products` for `height` rows, with the sums held in registers, which LLVM does not manage in plain loops."""
    if not isinstance(height, types.IntegerLiteral):
        return None

    def generate(context: Any, builder: ir.IRBuilder, _signature: Any, values: list[Any]) -> None:
        array = context.make_array(rows)(context, builder, values[1])
        top, first, length, matrix, stride, left = values[2:]
        lanes = PAGE if has_wide_registers(context) else PAGE // 2
        doubles, floats = ir.VectorType(ir.DoubleType(), lanes), ir.VectorType(ir.FloatType(), lanes)
        multiply_add = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(doubles, [doubles] * 3), f"llvm.fmuladd.v{lanes}f64"
        )
        lines = [
            cgutils.get_item_pointer(context, builder, rows, array, [builder.add(top, top.type(n)), top.type(0)])
            for n in range(height.literal_value)
        ]
        entries = builder.inttoptr(matrix, ir.FloatType().as_pointer())
        for column in map(left.type, range(0, PAGE, lanes)):
            targets = [builder.gep(line, [builder.add(left, column)]) for line in lines]
            targets = [builder.bitcast(target, doubles.as_pointer()) for target in targets]
            sums = [cgutils.alloca_once(builder, doubles) for _ in lines]
            for target, slot in zip(targets, sums, strict=True):
                builder.store(builder.load(target, align=8), slot)
            with cgutils.for_range(builder, length) as loop:
                at = builder.gep(entries, [builder.add(builder.mul(loop.index, stride), column)])
                entry = builder.fpext(builder.load(builder.bitcast(at, floats.as_pointer()), align=4), doubles)
                for offset in range(0, lanes, 16):  # a cache line each
                    prefetch(builder, builder.gep(at, [left.type(PREFETCH_FLOATS + offset)]))
                for line, slot in zip(lines, sums, strict=True):
                    factor = repeated(builder, builder.load(builder.gep(line, [builder.add(first, loop.index)])), lanes)
                    builder.store(builder.call(multiply_add, [factor, entry, builder.load(slot)]), slot)
            for target, slot in zip(targets, sums, strict=True):
                builder.store(builder.load(slot), target, align=8)

    return types.void(height, rows, *[types.intp] * 6), generate
