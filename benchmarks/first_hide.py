"""The first hide on a machine, which compiles its kernels, and the second. Whole processes, in CPU time."""

import os
import resource
import subprocess
import sys
import tempfile

import stego
from benchmarks import inputs
from benchmarks.llm_covers import MODEL
from benchmarks.measure import table


def hide_seconds(model: str, kernels: str) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    settings = {"NUMBA_CACHE_DIR": kernels, "NUMBA_NUM_THREADS": "1", "STEGO_PASSPHRASE": inputs.PASSPHRASE}
    command, before = [sys.executable, "-m", "stego", "hide", "--model", model], spent()
    subprocess.run(
        command, input=inputs.everyday(1)[0], env=os.environ | settings, capture_output=True, text=True, check=True
    )
    return spent() - before


def row(model: str) -> tuple[str, float, float]:
    with tempfile.TemporaryDirectory() as kernels:
        return model, hide_seconds(model, kernels), hide_seconds(model, kernels)


if __name__ == "__main__":
    stego.install_model(MODEL)
    table("`stego hide` with no kernel compiled", ("model", "first, s", "second, s"), map(row, ("everyday", MODEL)))
