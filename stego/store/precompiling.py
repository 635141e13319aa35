"""Compiling an LLM's kernels during its download, which leaves the processor idle."""

import contextlib
import subprocess
import sys
from collections.abc import Iterator

from stego.backends.kernel_cache import ROOT
from stego.progress import COMPILING, Reporter

WAIT_SECONDS = 0.2
SCRIPT = """
import stego, stego.methods.llm.passes
stego.methods.llm.passes.load_kernels()
stego.sealed.seal("This compiles the compressor.", "warming up the kernels")
"""


@contextlib.contextmanager
def compiling_meanwhile(report: Reporter) -> Iterator[None]:
    """A process of its own fills the cache on disk. Unlike a thread, it can be stopped if the download fails.

    If it fails itself, the first hide compiles what is missing.
    """
    silent = subprocess.DEVNULL
    with subprocess.Popen(
        [sys.executable, "-c", SCRIPT], cwd=ROOT, stdin=silent, stdout=silent, stderr=silent
    ) as child:
        try:
            yield
            while not _ends_soon(child):
                report(COMPILING.stage)
        finally:
            child.kill()


def _ends_soon(child: subprocess.Popen[bytes]) -> bool:
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(WAIT_SECONDS)
    return child.returncode is not None
