"""What the work of one job is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import connection

from stego import Callback
from stegoweb.jobs.models import Job, JobQuerySet


class Superseded(Exception):
    """The job was cancelled, deleted, timed out or given to another worker."""


def release_connection() -> None:
    """A worker may run more jobs than its pool has connections, so none keeps one while it computes or waits."""
    if getattr(connection, "pool", None) and not connection.in_atomic_block:
        connection.close()


@dataclass(frozen=True)
class Assignment:
    job: Job
    row: JobQuerySet  # The job's row, for as long as this attempt may change it.
    device: str
    progress: Callback
    share_worker: Callable[[], None]  # Says that from here on the job gains by running beside others.


@dataclass(frozen=True)
class Result:
    columns: dict[str, Any]  # to store in the job's row
    # A change to other rows, which happens only if the job succeeds. It may still refuse.
    commit: Callable[[], None] = lambda: None
