"""Where the requests of many threads meet, to be served together."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

PATIENCE = 0.5  # of the last batch's time
LONGEST_WAIT_SECONDS = 0.05

Request = TypeVar("Request")
Answer = TypeVar("Answer")


@dataclass(eq=False)
class _Ticket:
    request: Any
    size: int
    thread: int = field(default_factory=threading.get_ident)
    is_served: bool = False
    answer: Any = None
    error: Exception | None = None


class Batcher(Generic[Request, Answer]):
    """It has no thread of its own: one of those that wait serves the batch. A thread that is alone never waits.

    Requests are served in the order of their arrival, up to a total size of `capacity` at a time. Those who were in the
    last batch are usually about to ask again, so the next one waits for them, for a part of the time that one took.
    """

    def __init__(self, serve: Callable[[Sequence[Request]], Sequence[Answer]], capacity: int) -> None:
        self._serve, self._capacity = serve, capacity
        self._changed = threading.Condition(threading.Lock())
        self._waiting: list[_Ticket] = []
        self._is_serving = False
        self._expected: set[int] = set()  # threads
        self._deadline = 0.0  # for them

    def is_shared(self) -> bool:
        """Whether other threads are using it."""
        with self._changed:
            others = self._expected - {threading.get_ident()}
            return bool(self._waiting or others)

    def ask(self, request: Request, size: int) -> Answer:
        ticket = _Ticket(request, size)
        try:
            with self._changed:
                self._waiting.append(ticket)
                self._expected.discard(ticket.thread)
            while batch := self._await_turn(ticket):
                self._serve_batch(batch)
        except BaseException:  # such as Ctrl-C. The others' requests are still waiting, and one of them takes over
            with self._changed:
                self._waiting = [other for other in self._waiting if other is not ticket]
                self._changed.notify_all()
            raise
        if ticket.error:
            raise ticket.error
        return ticket.answer

    def _await_turn(self, ticket: _Ticket) -> list[_Ticket]:
        """The batch that this thread is to serve, or nothing once its own request has been."""
        with self._changed:
            while not ticket.is_served:
                patience = self._deadline - time.monotonic() if self._expected else 0.0
                if self._is_serving:
                    self._changed.wait()
                elif patience > 0:
                    self._changed.wait(patience)
                else:
                    batch = self._next_batch()
                    self._is_serving = True
                    return batch
            return []

    def _next_batch(self) -> list[_Ticket]:
        batch, room = list[_Ticket](), self._capacity
        for ticket in self._waiting:
            room -= ticket.size
            if batch and room < 0:
                break
            batch.append(ticket)
        return batch

    def _serve_batch(self, batch: list[_Ticket]) -> None:
        started = time.monotonic()
        try:
            for ticket, answer in zip(batch, self._serve([ticket.request for ticket in batch]), strict=True):
                ticket.answer, ticket.is_served = answer, True
        except Exception as error:
            for ticket in batch:
                ticket.error, ticket.is_served = error, True
        finally:
            with self._changed:
                self._waiting = [ticket for ticket in self._waiting if not ticket.is_served]
                self._expected = {ticket.thread for ticket in batch if ticket.is_served}
                now = time.monotonic()
                self._deadline = now + min((now - started) * PATIENCE, LONGEST_WAIT_SECONDS)
                self._is_serving = False
                self._changed.notify_all()
