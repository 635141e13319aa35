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
from numba.extending import overload, register_jitable

from stego.backends.kernel_cache import KernelCache

Ints = Any  # an integer, an array of them or a tensor of them
F = TypeVar("F", bound=Callable[..., Any])


def shared(function: F) -> F:
    return cast(F, register_jitable(error_model="numpy", forceinline=True)(function))


def kernel(function: F) -> F:
    """Compile for the CPU, keep the result on disk, and let other threads run meanwhile."""
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    with contextlib.suppress(RuntimeError):  # no folder can be written, so every process compiles for itself
        compiled._cache = KernelCache(function)
    return cast(F, compiled)


def with_torch(on_tensors: Callable[..., Any]) -> Callable[[F], F]:
    """Pair the decorated function, which numba compiles, with its counterpart on tensors."""

    def pair(on_arrays: F) -> F:
        options: Any = {"error_model": "numpy", "forceinline": True}
        overload(on_tensors, strict=False, jit_options=options)(lambda *_: on_arrays)
        return cast(F, on_tensors)

    return pair


@with_torch(lambda x, low, high: x.clamp(min=low).clamp(max=high))
def clamp(x: Ints, low: Ints, high: Ints) -> Ints:
    return np.minimum(np.maximum(x, low), high)
