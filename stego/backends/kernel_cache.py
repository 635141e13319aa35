"""numba's disk cache, keyed on all the source that a kernel can depend on.

numba looks only at the kernel's own file, though it compiles in the functions and constants of others. After an
upgrade it would go on running the old machine code. Whatever a kernel can reach, its module has imported, directly or
through other modules. So the key is a hash of all those.
"""

import contextlib
import hashlib
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile

from stego.progress import COMPILING, compiling_callback

ROOT = Path(__file__).parents[2]  # the folder that holds the package
# Parsing every file would slow each command down. A test checks that this finds what Python's parser does.
_IMPORT = re.compile(r"^ *(?:import (stego[\w.]*)|from (stego[\w.]*) import (\([^)]*\)|.*))", re.MULTILINE)


class KernelCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        key = source_key(Path(function.__code__.co_filename))
        self._prefix = f"{function.__module__}.{function.__qualname__}-"
        self._current = f"{self._prefix}{key}-"
        # The key is in the files' names, so that processes of two versions cannot read each other's code.
        name = self._current + self._impl.filename_base.rpartition("-")[2]  # its line, and Python's version
        self._cache_file = IndexDataCacheFile(self.cache_path, name, key)

    def load_overload(self, signature: Any, context: Any) -> Any:
        compiled = super().load_overload(signature, context)
        if compiled is None and (announce := compiling_callback.get()):
            announce(COMPILING)
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk only means compiling again next time
            for path in Path(self.cache_path).glob(f"{self._prefix}*.nb[ic]"):
                if not path.name.startswith(self._current):
                    path.unlink(missing_ok=True)
            super().save_overload(signature, compiled)


@cache
def source_key(module: Path) -> str:
    reached, waiting = set(), [module]
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            waiting += imported_files(path)
    sources = "\0".join(_source(path) for path in sorted(reached))
    return hashlib.sha256(sources.encode()).hexdigest()[:16]


@cache
def imported_files(module: Path) -> frozenset[Path]:
    """The package's files that this one takes a name from."""
    found: set[Path] = set()
    for whole, parent, names in _IMPORT.findall(_source(module)):
        if whole:  # this binds `stego`, and with it everything
            found.update((ROOT / "stego").rglob("*.py"))
        for name in re.findall(r"\w+", names):
            found.update(list(_files(f"{parent}.{name}")) or _files(parent))
    return frozenset(found)


def _files(module: str) -> Iterator[Path]:
    stem = ROOT.joinpath(*module.split("."))
    return (path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file())


@cache
def _source(path: Path) -> str:
    return path.read_text("utf-8")
