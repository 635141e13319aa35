"""A data set: covers of seeded random payloads, each followed by a plain sample of its length."""

import multiprocessing
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor

from stego import arguments, hiding
from stego.backends import devices
from stego.errors import InputError
from stego.formats.v2 import envelope
from stego.methods import list_methods
from stego.methods.base import Model
from stego.options import Options
from stego.progress import Callback, Reporter
from stego.research import worker
from stego.research.rows import Row
from stego.store import registry
from stego.writing.sampling import EVERYDAY_BYTES

MOST_COVERS = 10_000_000
MOST_JOBS = 256
USUAL_JOBS = 16  # at most, since each holds a copy of a small model
AHEAD = 4  # covers asked of each process at a time


def dataset(
    count: int,
    seed: int,
    *,
    method: str | None = None,
    model: registry.ModelLike | None = None,
    candidates: int | None = None,
    bits: int | None = None,
    optimal: bool = False,
    payload_bytes: Sequence[int] = (EVERYDAY_BYTES,),
    controls: bool = True,
    jobs: int | None = None,
    device: str | None = None,
    progress: Callback | None = None,
) -> Generator[Row, None, None]:
    """The rows, in order, as they are written. The payloads take the given sizes in turn. See docs/research.md."""
    arguments.optional_count(count or 0, "count", MOST_COVERS)
    arguments.optional_count(jobs, "jobs", MOST_JOBS)
    arguments.progress(progress)
    if type(seed) is not int:
        raise InputError("The seed is a whole number.", field="seed")
    sizes = tuple(payload_bytes) if isinstance(payload_bytes, Sequence) else (payload_bytes,)
    for size in sizes or (0,):
        arguments.optional_count(size or 0, "bytes", envelope.LARGEST, envelope.SMALLEST)
    options, device = Options(candidates, bits, optimal), devices.checked(device)
    if model is None:
        model = registry.default_model((arguments.method(method) or list_methods()[0]).name)
    loaded = hiding.chosen_model(method, model, options, max(sizes) - envelope.MOST_OVERHEAD, progress)
    options.candidate_count(loaded.info, max(sizes))  # refused now, and not in the middle of the file
    plan = worker.Plan(seed, model.file if isinstance(model, Model) else model, options, sizes, controls, device)
    jobs = jobs or (min(devices.threads(), USUAL_JOBS) if device == devices.CPU else 1)
    return _rows(plan, count, min(jobs, count), Reporter(progress))


def _rows(plan: worker.Plan, count: int, jobs: int, report: Reporter) -> Generator[Row, None, None]:
    # Spawned and not forked, so that a seeded process holds nothing of its caller's.
    context, threads = multiprocessing.get_context("spawn"), max(1, devices.threads() // jobs)
    pool = ProcessPoolExecutor(jobs, context, worker.start, (plan, threads))
    asked: deque[Future[list[Row]]] = deque()
    try:
        for index in report.over("Writing covers", range(count)):
            for later in range(index + len(asked), min(count, index + AHEAD * jobs)):
                asked.append(pool.submit(worker.rows_at, later))
            yield from asked.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
