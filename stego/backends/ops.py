"""The few operations that let one function run under both numba and torch.

A `@shared` function uses plain operators, `table[x]` and the operations below. Under numba it handles one lane: a row
is a 1-D array and a number is a scalar. Called from Python with tensors it handles every lane at once: a row is
[lanes, n] and a number is [lanes, 1]. This module never imports torch, which would double a command's run time.
"""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic, overload, register_jitable

from stego.backends.kernel_cache import KernelCache
from stego.backends.linking import SUBROUTINE, Kernel

Ints = Any  # an integer, an array of them or a tensor of them
F = TypeVar("F", bound=Callable[..., Any])


def shared(function: F) -> F:
    return cast(F, register_jitable(**SUBROUTINE)(function))


def kernel(function: F) -> F:
    """Compile for the CPU, keep the result on disk, and let other threads run meanwhile."""
    compiled: Any = Kernel(
        function, targetoptions={"nopython": True, "nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    )
    with contextlib.suppress(RuntimeError):  # no folder can be written, so every process compiles for itself
        compiled._cache = KernelCache(function)
    return cast(F, compiled)


def subroutine(function: F) -> F:
    """For kernels alone to call. It cannot allocate, and so keeps no reference counts."""
    return cast(F, numba.njit(**(SUBROUTINE | {"_nrt": False}))(function))


def llvm(typed: Callable[..., Any]) -> Any:
    """An operation that is written in LLVM IR. An integer constant reaches it as a literal type."""
    return intrinsic(prefer_literal=True)(typed)


def with_torch(on_tensors: Callable[..., Any]) -> Callable[[F], F]:
    """Pair the decorated function, which numba compiles, with its counterpart on tensors."""

    def pair(on_arrays: F) -> F:
        overload(on_tensors, strict=False, jit_options=SUBROUTINE)(lambda *_: on_arrays)
        return cast(F, on_tensors)

    return pair


@with_torch(lambda x, low, high: x.clamp(min=low).clamp(max=high))
def clamp(x: Ints, low: Ints, high: Ints) -> Ints:
    return np.minimum(np.maximum(x, low), high)


@shared
def copy(source: Any, target: np.ndarray) -> None:
    """`target[:] = source` for a row or a tuple. That form takes numba seconds to compile, for its error message."""
    for at in range(len(source)):
        target[at] = source[at]
