"""The worker's half of a sealed reveal: it puts a question in the row, and waits for the verdict."""

import time
from collections.abc import Callable

import stego
from stego.sealed import Verdict
from stegoweb.jobs import questions, updates
from stegoweb.jobs.models import Job, JobQuerySet

from .assignment import Superseded, release_connection

# The job keeps its place on the worker while it waits, so a closed tab must not hold it for long. One
# answer may take a phone several key derivations.
ANSWER_SECONDS = 30.0
ALL_ANSWERS_SECONDS = 120.0
SHORTEST_PAUSE, LONGEST_PAUSE = 0.004, 0.04


def asker(job: Job, row: JobQuerySet) -> Callable[[bytes], Verdict]:
    """The `ask` of `stego.sealed.find`, for one attempt."""
    seconds_left = ALL_ANSWERS_SECONDS

    def ask(payload: bytes) -> Verdict:
        nonlocal seconds_left
        if not row.update(**questions.columns(payload)):
            raise Superseded
        updates.announce(job.id)
        asked_at = time.monotonic()
        verdict = _await_verdict(row, deadline=asked_at + min(ANSWER_SECONDS, seconds_left))
        release_connection()
        seconds_left -= time.monotonic() - asked_at
        if verdict is None:
            raise _too_slow() if seconds_left <= 0 else _no_answer()
        return verdict

    return ask


def _await_verdict(row: JobQuerySet, deadline: float) -> Verdict | None:
    pause = SHORTEST_PAUSE
    while time.monotonic() < deadline:
        release_connection()
        time.sleep(pause)
        pause = min(1.25 * pause, LONGEST_PAUSE)
        columns = row.values("verdict").first()
        if columns is None:
            raise Superseded
        if columns["verdict"] is not None:
            return Verdict(*columns["verdict"])
    return None


def _no_answer() -> stego.StegoError:
    message = "The page that holds the key stopped answering. Try again, and keep it open until it is done."
    return stego.StegoError(message, code="no_answer")


def _too_slow() -> stego.StegoError:
    message = "Trying the key took too long in all. Paste fewer messages at once."
    return stego.StegoError(message, field="text", code="slow_answers")
