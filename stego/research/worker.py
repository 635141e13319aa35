"""A process that writes a data set's rows. It is the only place where a seed stands in for the system's randomness.

It is started afresh, is given no secret and no key, and ends with the data set. So a seed cannot reach a real hide.
"""

import multiprocessing
import os
import random
import signal
import threading
from dataclasses import dataclass

import numba

from stego.methods.base import Model
from stego.options import Options
from stego.randomness import rng
from stego.research import rows
from stego.research.covers import of_random_bytes
from stego.store import registry
from stego.store.file import ModelFile
from stego.writing import sampling
from stego.writing.composing import coding_for


@dataclass(frozen=True)
class Plan:
    """All that a data set's rows depend on, and the device, on which they do not."""

    seed: int
    model: str | os.PathLike[str] | ModelFile
    options: Options
    payload_bytes: tuple[int, ...]
    controls: bool
    device: str


_plan: Plan
_model: Model


def start(plan: Plan, threads: int) -> None:
    global _plan, _model
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()
    numba.config.NUMBA_NUM_THREADS = threads  # type: ignore[attr-defined]
    _plan = plan
    _model = registry.from_file(plan.model) if isinstance(plan.model, ModelFile) else registry.load_model(plan.model)


def rows_at(index: int) -> list[rows.Row]:
    """A cover, and its control. They depend on no other row, so any process may write them."""
    _seed(f"{_plan.seed} {index}")
    size, options, device = _plan.payload_bytes[index % len(_plan.payload_bytes)], _plan.options, _plan.device
    keywords = {"candidates": options.candidates, "bits": options.bits, "optimal": options.optimal}
    hidden = of_random_bytes(_model, size, device=device, **keywords)
    written = [rows.of_cover(index, hidden, _model, coding_for(options), device)]
    if _plan.controls:
        sample = sampling.plain_sample(_model, len(hidden.text), device)
        written.append(rows.of_control(index, sample, _model, device))
    return written


def _seed(seed: str) -> None:
    if multiprocessing.parent_process() is None:
        raise RuntimeError("Only a data set's own processes may be seeded.")
    source = random.Random(seed)
    for method in ("random", "getrandbits", "randbytes"):  # every other method draws on these
        setattr(rng, method, getattr(source, method))


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its pool."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
