"""How a long call tells its caller where it is. A callback cancels the call by raising."""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

INTERVAL_SECONDS = 0.05

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    stage: str  # for people: "Writing candidates"
    fraction: float = 0.0  # of this stage, 0 to 1
    texts: tuple[str, ...] = ()  # the ends of the leading candidates, or samples in training
    detail: str = ""  # for people: "41 of 269 MB"
    loss: float | None = None  # in training: held-out bits per character after an epoch


Callback = Callable[[Progress], None]

COMPILING = Progress("Compiling for this processor, which happens only once")
compiling_callback = ContextVar[Callback | None]("compiling_callback", default=None)


@contextlib.contextmanager
def announcing_compiles(callback: Callback | None) -> Iterator[None]:
    """Meanwhile, call back whenever this thread is about to compile a kernel, which takes seconds."""
    token = compiling_callback.set(callback)
    try:
        yield
    finally:
        compiling_callback.reset(token)


class Reporter:
    """Calls back when the stage changes, and otherwise a few times a second, so loops can report freely."""

    def __init__(self, callback: Callback | None = None) -> None:
        self._callback = callback
        self._stage = ""
        self._due = 0.0

    def __call__(
        self,
        stage: str,
        fraction: float = 0.0,
        texts: Callable[[], Sequence[str]] = tuple,
        detail: str = "",
        loss: float | None = None,
    ) -> None:
        if self._callback is None:
            return
        if stage == self._stage and loss is None and time.monotonic() < self._due:
            return
        self._callback(Progress(stage, min(fraction, 1.0), tuple(texts()), detail, loss))
        self._stage, self._due = stage, time.monotonic() + INTERVAL_SECONDS

    def over(self, stage: str, items: Sequence[T]) -> Iterator[T]:
        """The items, reporting as they are taken."""
        for done, item in enumerate(items):
            self(stage, done / len(items))
            yield item

    def as_stage(self, stage: str) -> "Reporter":
        """A reporter for a step whose own stages are of no interest."""
        return Reporter(lambda progress: self(stage, progress.fraction))
