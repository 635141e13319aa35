"""Timing and tables that all the benchmarks share."""

import contextlib
import os
import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence


def race(
    runners: Mapping[str, Callable[[], object]],
    rounds: int = 7,
    clock: Callable[[], float] = time.perf_counter,
    warm_up: bool = True,
) -> dict[str, float]:
    """Median seconds of each. They take turns, so that a slow spell of the machine falls on all of them."""
    seconds: dict[str, list[float]] = {name: [] for name in runners}
    for runner in runners.values() if warm_up else ():
        runner()
    for _ in range(rounds):
        for name, runner in runners.items():
            started = clock()
            runner()
            seconds[name].append(clock() - started)
    return {name: statistics.median(times) for name, times in seconds.items()}


@contextlib.contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Hold this thread, and those that it starts, to so many cores. stego counts the cores that it may use."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[-count:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def one_core() -> contextlib.AbstractContextManager[None]:
    return on_cores(1)


def table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(_cell(value) for value in row)} |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return str(value)
