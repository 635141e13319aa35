"""Time and memory at one size and at ten times that."""

import contextlib
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import stego
from benchmarks import inputs
from benchmarks.inputs import PASSPHRASE
from benchmarks.measure import race, table
from stego.store import registry

BYTES = 3 * 1024
PROSE_CHARACTERS = 100_000


def refused(text: str, serial: str | None = None) -> None:
    with contextlib.suppress(stego.RevealError):
        stego.reveal(text, "a wrong one", serial=serial, model=list(registry.BUNDLED))
        raise AssertionError("That should have been refused.")


def jobs(scale: int) -> Iterator[tuple[str, Callable[[], object]]]:
    secret = inputs.random_bytes(BYTES * scale)
    for method in ("clls", "stbs"):
        hide = partial(stego.hide, secret, PASSPHRASE, method=method, candidates=1)
        hidden = hide()
        yield f"{method}: hide {BYTES:,} random bytes, one candidate", hide
        yield f"{method}: reveal it", partial(stego.reveal, hidden.text, PASSPHRASE, serial=hidden.serial)
        yield f"{method}: refuse a wrong passphrase", partial(refused, hidden.text, hidden.serial)
    prose = inputs.prose(PROSE_CHARACTERS // 10) * 10 * scale
    yield f"refuse {PROSE_CHARACTERS:,} characters of ordinary text", partial(refused, prose)


def megabytes(job: Callable[[], object]) -> float:
    """The peak of Python's and numpy's allocations. The key derivation's fixed 64 MiB are not among them."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    rows = (
        [label, *race({"small": small, "large": large}, 3).values(), megabytes(small), megabytes(large)]
        for (label, small), (_, large) in zip(jobs(1), jobs(10), strict=True)
    )
    table("Ten times the size", ["job", "seconds", "at 10×", "MB", "at 10×"], rows)


if __name__ == "__main__":
    main()
