"""The exact product of int16 activations and int8 weights: the one piece of a model that differs by device."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from stego.backends.ops import Ints, kernel, llvm, subroutine

PANEL = 64  # outputs that are packed together
BLOCK_PAIRS = 256  # 512 products of 15 and 7 bits just fit an int32; longer sums go on in the output's type


def pack(weights: np.ndarray) -> np.ndarray:
    """int8 [outputs, inputs] -> [panels, inputs / 2, PANEL, 2], in the order that `multiply` reads, zero-padded."""
    padded = np.pad(weights, ((0, -len(weights) % PANEL), (0, 0)))
    return np.ascontiguousarray(padded.reshape(-1, PANEL, weights.shape[1] // 2, 2).transpose(0, 2, 1, 3))


def unpack(packed: np.ndarray) -> np.ndarray:
    return packed.transpose(0, 2, 1, 3).reshape(len(packed) * PANEL, -1)


def multiply_tensors(x: Ints, weights: Ints) -> Ints:
    """x times float64 [outputs, inputs]. Sums stay below 2^53, so they are exact in any order, and TF32 is not used."""
    return (x.double() @ weights.T).long()


def multiply_in_halves(x: Ints, weights: Ints) -> Ints:
    """x times int8 [outputs, inputs], as int8 products: x = 256 * high + low + 128."""
    import torch

    rows = len(x)
    # The first spare row is all ones, and gives each output's sum of weights. CUDA takes no fewer than 17 rows.
    ones = x.new_ones((32 - 2 * rows % 32, x.shape[1]))
    halves = torch.cat([x >> 8, (x & 255) - 128, ones]).to(torch.int8)
    # On a CPU the sums of _int_mm depend on the instruction set.
    sums = (torch._int_mm(halves, weights.T) if x.is_cuda else halves.double() @ weights.double().T).long()
    return 256 * sums[:rows] + sums[rows : 2 * rows] + 128 * sums[2 * rows]


@kernel
def multiply(x: np.ndarray, packed: np.ndarray, out: np.ndarray) -> None:
    """out[rows, panels * PANEL] = x[rows, inputs] times the packed weights.

    x is int16 within ±32767. Rows of x and out are contiguous. out is int64, or int32 if the sums fit.
    """
    for panel in range(len(packed)):
        multiply_panel(x, packed, out, panel, 0)


@subroutine
def multiply_panel(x: np.ndarray, packed: np.ndarray, out: np.ndarray, panel: int, ahead: int) -> None:
    """One panel of `multiply`. `ahead`, a constant, is by how many pairs to prefetch weights that are in no cache."""
    rows, pairs = len(x), packed.shape[1]
    for first in range(0, pairs, BLOCK_PAIRS):
        last = min(first + BLOCK_PAIRS, pairs)
        row = 0
        while rows - row >= 6:
            _tile(6, 0, x, packed, out, row, panel, first, last)  # it has enough to do while it waits for memory
            row += 6
        while rows - row >= 2:
            _tile(2, ahead, x, packed, out, row, panel, first, last)
            row += 2
        if row < rows:
            _tile(1, ahead, x, packed, out, row, panel, first, last)


@llvm
def _tile(
    _: Any, height: Any, ahead: Any, x: Any, packed: Any, out: Any, row: Any, panel: Any, first: Any, last: Any
) -> Any:
    """`height` rows by one panel over the input pairs first..last, with the sums held in registers.

    The IR is portable: widen, multiply, add even and odd lanes. LLVM makes that one pair multiply-add where the CPU
    has one, which it does not find in plain loops.
    """
    if not isinstance(height, types.IntegerLiteral) or not isinstance(ahead, types.IntegerLiteral):
        return None
    rows = height.literal_value

    def generate(context: Any, builder: ir.IRBuilder, _signature: Any, arguments: list[Any]) -> None:
        xs, ws, outs = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip((x, packed, out), arguments[2:5], strict=True)
        )
        top, panel_index, start, stop = arguments[5:]
        # As many sums as the registers hold: a whole panel with AVX-512, otherwise a quarter at a time.
        lanes, vectors = (16, 4) if has_wide_registers(context) else (8, 2)
        sums_type = ir.VectorType(ir.IntType(32), lanes)
        sums = [[cgutils.alloca_once(builder, sums_type) for _ in range(vectors)] for _ in range(rows)]

        def address(array: Any, kind: Any, pointee: ir.Type, *indices: Any) -> Any:
            indices = tuple(start.type(index) if isinstance(index, int) else index for index in indices)
            pointer = cgutils.get_item_pointer(context, builder, kind, array, indices)
            return builder.bitcast(pointer, pointee.as_pointer())

        def plus(value: Any, offset: int) -> Any:
            return builder.add(value, value.type(offset))

        for column in range(0, PANEL, lanes * vectors):
            for slot in (slot for line in sums for slot in line):
                builder.store(sums_type(None), slot)
            with cgutils.for_range(builder, stop, start=start) as loop:
                weight_type = ir.VectorType(ir.IntType(8), 2 * lanes)
                weights = [
                    builder.load(
                        address(ws, packed, weight_type, panel_index, loop.index, column + v * lanes, 0), align=1
                    )
                    for v in range(vectors)
                ]
                if column == 0 and ahead.literal_value:
                    for half in range(0, PANEL, PANEL // 2):  # a pair's weights are two cache lines
                        later = plus(loop.index, ahead.literal_value)
                        prefetch(builder, address(ws, packed, ir.IntType(8), panel_index, later, half, 0))
                for r in range(rows):
                    at = builder.gep(address(xs, x, ir.IntType(32), plus(top, r), 0), [loop.index])
                    pair = _repeat_pair(builder, builder.load(at, align=2), lanes)
                    for slot, weight in zip(sums[r], weights, strict=True):
                        builder.store(builder.add(builder.load(slot), _multiply_pairs(builder, pair, weight)), slot)
            out_type = ir.VectorType(ir.IntType(out.dtype.bitwidth), lanes)
            left = builder.mul(panel_index, panel_index.type(PANEL))
            for r, v in np.ndindex(rows, vectors):
                at = address(outs, out, out_type, plus(top, r), plus(left, column + v * lanes))
                value = builder.sext(builder.load(sums[r][v]), out_type)
                with builder.if_else(cgutils.is_null(builder, start)) as (first_block, later_block):
                    with first_block:
                        builder.store(value, at, align=4)
                    with later_block:
                        builder.store(builder.add(value, builder.load(at, align=4)), at, align=4)

    return types.void(height, ahead, x, packed, out, *[types.intp] * 4), generate


def has_wide_registers(context: Any) -> bool:
    return "+avx512bw" in context.codegen().magic_tuple()[2]


def repeated(builder: ir.IRBuilder, value: Any, lanes: int) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, ir.IntType(32)(0))
    return _shuffle(builder, single, [0] * lanes)


def prefetch(builder: ir.IRBuilder, pointer: Any) -> None:
    """Ask for memory that will soon be read. An address past the end of an array does no harm."""
    word, pointer = ir.IntType(32), builder.bitcast(pointer, cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [pointer.type, word, word, word])
    for_reading, locality, is_data = word(0), word(2), word(1)
    builder.call(
        cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"),
        [pointer, for_reading, locality, is_data],
    )


def _shuffle(builder: ir.IRBuilder, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(order))(order))


def _repeat_pair(builder: ir.IRBuilder, pair: Any, lanes: int) -> Any:
    """Two neighbouring int16, read as one int32, in every lane."""
    return builder.bitcast(repeated(builder, pair, lanes), ir.VectorType(ir.IntType(16), 2 * lanes))


def _multiply_pairs(builder: ir.IRBuilder, left: Any, right: Any) -> Any:
    count = left.type.count
    wide = ir.VectorType(ir.IntType(32), count)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    even, odd = (_shuffle(builder, products, list(range(first, count, 2))) for first in (0, 1))
    return builder.add(even, odd)
