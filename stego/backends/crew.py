"""Several cores inside one kernel.

A product of one token takes some microseconds, less than waking a thread. So helper threads are woken once for a whole
pass, and then watch a *board* on which the leading thread posts each piece of work as a number of parts. Whoever is
free claims the next part. The leader never waits for a helper to arrive, only for parts that have been begun, so a
helper on a busy core costs little. Parts write to separate places, so who does which changes no bit.
"""

import contextlib
import ctypes
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils

from stego.backends import devices
from stego.backends.ops import kernel, llvm, subroutine

# The board's fields. Each counter has a cache line to itself.
UNCLAIMED, UNFINISHED, FUNCTION, ARGUMENTS, PARTS, IS_CLOSED = 0, 16, 32, 33, 34, 35
BOARD_SIZE = 48
PATIENCE = 1 << 19  # looks at the board, after which a helper is taken to have lost its core

_INT = ir.IntType(64)
_PART = ir.FunctionType(ir.VoidType(), [_INT, _INT])  # a part's number, and the address of the arguments

if sys.platform == "win32":
    _system_yield = ctypes.windll.kernel32.SwitchToThread
else:
    _system_yield = ctypes.CDLL(None).sched_yield
# Kernels call it by name, because one that held its address could not be kept on disk.
binding.add_symbol("stego_yield_core", ctypes.cast(_system_yield, ctypes.c_void_p).value)
_yield_core = types.ExternalFunction("stego_yield_core", types.int32())


@contextlib.contextmanager
def assembled(size: int) -> Iterator[np.ndarray]:
    """A board for this thread to lead from, with up to `size` threads in all."""
    board = np.zeros(BOARD_SIZE, np.int64)
    helpers = [devices.submit(_help, board) for _ in range(size - 1)]
    try:
        yield board
    finally:
        board[IS_CLOSED] = 1
        for helper in helpers:
            helper.cancel()


def load_kernel() -> np.ndarray:
    """Have the helpers' kernel ready, by calling it with a closed board, which is returned."""
    with assembled(1) as board:
        pass
    _help(board)
    return board


def in_parts(function: Callable[..., None]) -> Any:
    """From `function(part, *arguments)`, make `function(board, parts, arguments)` for kernels to call.

    That runs every part from 0 to `parts`. A part may neither allocate nor raise.
    """
    compiled = subroutine(function)

    def typed(typing: Any, board: Any, _parts: Any, arguments: Any) -> Any:
        part_signature = numba.typeof(compiled).get_call_type(typing, (types.intp, *arguments), {})
        lead_signature = numba.typeof(_lead).get_call_type(typing, (board, *[types.intp] * 3), {})

        def generate(context: Any, builder: ir.IRBuilder, _signature: Any, values: list[Any]) -> None:
            # Helpers know nothing of the work, so they get a plain function, and its arguments on the leader's stack.
            slot = cgutils.alloca_once_value(builder, values[2])
            builder.store(values[2], slot)
            entry = ir.Function(builder.module, _PART, builder.module.get_unique_name(function.__name__))
            entry.linkage = "internal"
            inside = ir.IRBuilder(entry.append_basic_block())
            given = cgutils.unpack_tuple(inside, inside.load(inside.inttoptr(entry.args[1], slot.type)))
            _call(context, inside, compiled, part_signature, [entry.args[0], *given])
            inside.ret_void()
            addresses = [builder.ptrtoint(pointer, _INT) for pointer in (entry, slot)]
            _call(context, builder, _lead, lead_signature, [*values[:2], *addresses])

        return types.void(board, types.intp, arguments), generate

    return llvm(typed)


def _call(context: Any, builder: ir.IRBuilder, function: Any, signature: Any, arguments: list[Any]) -> None:
    overload = function.overloads[signature.args]
    context.add_linking_libs([overload.library])
    context.call_internal_no_propagate(builder, overload.fndesc, signature, arguments)


def _field(context: Any, builder: ir.IRBuilder, signature: Any, values: list[Any]) -> Any:
    return builder.gep(context.make_array(signature.args[0])(context, builder, values[0]).data, [values[1]])


@llvm
def _load(_typing: Any, board: Any, _at: Any) -> Any:
    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: list[Any]) -> Any:
        return builder.load_atomic(_field(context, builder, signature, values), "acquire", 8)

    return types.int64(board, types.intp), generate


def _atomic(operation: str) -> Any:
    """An intrinsic that changes a field, and returns what it held before."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: list[Any]) -> Any:
        return builder.atomic_rmw(operation, _field(context, builder, signature, values), values[2], "acq_rel")

    return llvm(lambda _typing, board, _at, _value: (types.int64(board, types.intp, types.int64), generate))


_exchange, _subtract = _atomic("xchg"), _atomic("sub")


@llvm
def _run_part(_typing: Any, _function: Any, _part: Any, _arguments: Any) -> Any:
    def generate(_context: Any, builder: ir.IRBuilder, _signature: Any, values: list[Any]) -> None:
        builder.call(builder.inttoptr(values[0], _PART.as_pointer()), values[1:])

    return types.void(types.int64, types.int64, types.int64), generate


@subroutine
def _work(board: np.ndarray) -> None:
    """Until no part is left to claim. The work is read only after a claim, which keeps it from being replaced."""
    while _load(board, UNCLAIMED) > 0:
        left = _subtract(board, UNCLAIMED, 1)
        if left > 0:
            _run_part(board[FUNCTION], board[PARTS] - left, board[ARGUMENTS])
            _subtract(board, UNFINISHED, 1)


@subroutine
def _lead(board: np.ndarray, parts: int, function: int, arguments: int) -> None:
    board[FUNCTION] = function
    board[ARGUMENTS] = arguments
    board[PARTS] = parts
    board[UNFINISHED] = parts
    _exchange(board, UNCLAIMED, parts)
    _work(board)
    looks = 0
    while _load(board, UNFINISHED):
        looks += 1
        if looks > PATIENCE:
            _yield_core()


@kernel
def _help(board: np.ndarray) -> None:
    while not _load(board, IS_CLOSED):
        _work(board)
        _yield_core()  # whatever else wants this core has it between parts, and not in the middle of one
