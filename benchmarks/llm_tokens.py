"""One LLM token on one core and on two, by the clock: against llama.cpp, and against reading the weights once.

python -m benchmarks.llm_tokens         the real 135M model, after its prompt
python -m benchmarks.llm_tokens 1.7b    random weights of the 1.7B model's shape
"""

import os
import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import stego
from benchmarks import llama_cpp
from benchmarks.llm_covers import MODEL
from benchmarks.llm_random import random_file
from benchmarks.measure import on_cores, table
from stego.store import registry

LARGE_SHAPE = (24, 32, 32, 8192)


def step_seconds(model, prompt, tokens: int) -> float:
    run = model.transformer.run(prompt.length + tokens)
    run.follow(prompt)
    started = time.perf_counter()
    for token in range(tokens):
        run.feed([1000 + token])
    return (time.perf_counter() - started) / tokens


def reading_seconds(memory: np.ndarray, threads: int) -> float:
    """numpy's maximum is one vector instruction to a load, and lets other threads run."""
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(np.max, np.array_split(memory, threads)))
        started = time.perf_counter()
        for _ in range(3):
            list(pool.map(np.max, np.array_split(memory, threads)))
    return (time.perf_counter() - started) / 3


def main(is_large: bool) -> None:
    model = registry.from_file(random_file(*LARGE_SHAPE)) if is_large else stego.install_model(MODEL)
    # llama-bench reads its prompt anew for every figure, which would take most of the time with the large model.
    depth, tokens, rounds = (32, 16, 3) if is_large else (169, 64, 7)
    prompt = model.transformer.run(depth)
    prompt.feed(range(1000, 1000 + depth), wanted=0)
    memory = np.ones(model.size // 4, np.int32)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.gguf"
        llama_cpp.write(model, path)
        for threads in range(1, min(2, len(os.sched_getaffinity(0))) + 1):
            with on_cores(threads):
                times = [
                    (
                        step_seconds(model, prompt, tokens),
                        llama_cpp.token_seconds(path, threads, depth, tokens),
                        reading_seconds(memory, threads),
                    )
                    for _ in range(rounds)
                ]
            ours, theirs, reading = (1000 * statistics.median(each) for each in zip(*times, strict=True))
            rows.append((threads, ours, theirs, theirs / ours, reading, f"{reading / ours:.0%}"))
    columns = ("threads", "ours, ms", "llama.cpp Q8_0, ms", "times as fast", "reading the weights, ms", "of that speed")
    table(f"A token of {'the 1.7B shape' if is_large else MODEL}, after {depth} others", columns, rows)


if __name__ == "__main__":
    if not shutil.which("llama-bench"):
        sys.exit("This needs llama-bench on PATH. conda-forge's llama.cpp has it.")
    main(sys.argv[1:] == ["1.7b"])
