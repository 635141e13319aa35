"""The jobs that a worker runs side by side, each on a thread of its own.

The library puts the passes of all threads through a language model into one batch. So a job that uses one lets the
worker take its next message at once, as long as there is room.
"""

import logging
import threading
import time

from django.conf import settings
from django.db import connections

from stegoweb.jobs import broker
from stegoweb.jobs.models import Queue

from . import running

logger = logging.getLogger(__name__)

_deadlines: dict[running.Attempt, float] = {}  # of the jobs that are running
_changed = threading.Condition()


def start(attempt: running.Attempt) -> None:
    """Returns once the job has ended, or shares the worker and leaves room for another."""
    is_sharing = attempt.job.queue == Queue.GPU

    def share_worker() -> None:
        nonlocal is_sharing
        with _changed:
            is_sharing = True
            _changed.notify_all()

    def may_return() -> bool:
        return (is_sharing or attempt not in _deadlines) and len(_deadlines) < settings.BATCH_JOBS

    attempt.share_worker = share_worker
    with _changed:
        threading.Thread(target=_run, args=[attempt], name=f"job-{attempt.job.id}", daemon=True).start()
        _deadlines[attempt] = time.monotonic() + attempt.job.time_limit + broker.GRACE_SECONDS
        _changed.wait_for(may_return)


def finish() -> None:
    """Waits for the jobs that are running."""
    with _changed:
        _changed.wait_for(lambda: not _deadlines)


def has_hung() -> bool:
    """Whether a job has gone on past its time limit, at which it was told to stop."""
    with _changed:
        return any(deadline < time.monotonic() for deadline in _deadlines.values())


def _run(attempt: running.Attempt) -> None:
    try:
        running.run_here(attempt)
    except running.DATABASE_DOWN:
        logger.warning("job=%s lost the database, and will be queued again", attempt.job.id)
    finally:
        with _changed:
            del _deadlines[attempt]
            _changed.notify_all()
        connections.close_all()
