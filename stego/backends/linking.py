"""Optimising each function once, where numba would do so again for every function above it.

numba optimises a function and makes machine code of it, and then links it into its caller and does both again. Here a
function that only kernels call is kept as LLVM IR, until the kernel at the top has linked it in. This overrides private
methods of numba's. If they were renamed, compiling would only be slow again.
"""

from functools import cached_property
from typing import Any

import numba
from llvmlite import binding
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher


class _KeptAsIr(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        """The JIT is given only the variables, one for each function, in which numba goes on to store a pointer."""
        code: Any = self._final_module
        variables = [str(variable) for variable in code.global_variables if "NumbaEnv" in variable.name]
        self._final_module = binding.parse_assembly("\n".join(variables))
        self._final_module.triple, self._final_module.data_layout = code.triple, code.data_layout
        super()._finalize_final_module()
        self._variables, self._final_module = self._final_module, code


class _ForKernelsOnly(Compiler):
    def __init__(self, typing: Any, target: Any, _library: Any, *rest: Any) -> None:
        super().__init__(typing, target, _KeptAsIr(target.codegen(), "subroutine"), *rest)


# For numba's decorators. Python must never call a function that is compiled with these.
SUBROUTINE: Any = {
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": _ForKernelsOnly,
}


class Kernel(CPUDispatcher):
    """Python calls its machine code. Another kernel links in a subroutine of the same source."""

    @cached_property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self._subroutine)

    @cached_property
    def _subroutine(self) -> Any:
        return numba.njit(**SUBROUTINE)(self.py_func)
