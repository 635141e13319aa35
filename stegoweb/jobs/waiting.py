"""Holding a request back until its job has news, for callers that have no websocket."""

import time

from django.db import connection

from .models import JobQuerySet

SHORTEST_PAUSE, LONGEST_PAUSE = 0.005, 0.1  # seconds


def wait(job: JobQuerySet, seconds: float) -> None:
    """Returns once the job has ended or asks a question, or when the time is up."""
    deadline, pause = time.monotonic() + seconds, SHORTEST_PAUSE
    while time.monotonic() < deadline and job.open().filter(sealed_question__isnull=True).exists():
        connection.close()  # Back to the pool, which those who wait would otherwise drain.
        time.sleep(pause)
        pause = min(1.5 * pause, LONGEST_PAUSE)
