"""What the work of one job is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from stego import Callback
from stegoweb.jobs.models import Job, JobQuerySet


class Superseded(Exception):
    """The job was cancelled, deleted, timed out or given to another worker."""


@dataclass(frozen=True)
class Assignment:
    job: Job
    row: JobQuerySet  # The job's row, for as long as this attempt may change it.
    device: str
    progress: Callback


@dataclass(frozen=True)
class Result:
    columns: dict[str, Any]  # to store in the job's row
    # A change to other rows, which happens only if the job succeeds. It may still refuse.
    commit: Callable[[], None] = lambda: None
