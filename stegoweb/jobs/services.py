"""Everything that a person can do to a job. Pages, API and admin all come through here."""

from django.db import transaction

from . import ending, reserve, updates
from .admission import Refused
from .models import Job, JobQuerySet, State
from .questions import answer
from .retention import days_kept, expiry_of, set_retention
from .starting import alternatives, find, hide, reveal, rewrite, start_work, write

__all__ = [
    "Refused",
    "alternatives",
    "answer",
    "cancel",
    "days_kept",
    "delete",
    "expiry_of",
    "find",
    "hide",
    "reveal",
    "rewrite",
    "set_retention",
    "start_work",
    "wipe_secret",
    "write",
]


@reserve.may_draw
def cancel(*, job: Job) -> None:
    """Ends the job now, unless it has ended. A worker that is running it stops at its next progress report."""
    ending.end(job, Job.objects.open(), State.CANCELLED)


@reserve.may_draw
def wipe_secret(*, job: Job) -> None:
    Job.objects.filter(pk=job.pk).wipe()
    job.sealed_secret = job.sealed_error = job.sealed_draft = job.secret_expires_at = None
    transaction.on_commit(ending.scrub, robust=True)
    updates.announce(job.id)


@reserve.may_draw
def delete(*, jobs: JobQuerySet) -> int:
    cancelled = list(jobs.open())
    for job in cancelled:
        cancel(job=job)
    # Cancelling changes a job's state and expiry, so the caller's filter may no longer match it.
    doomed = jobs | Job.objects.filter(pk__in=[job.pk for job in cancelled])
    Job.objects.filter(hide__in=doomed).only("pk").delete()  # First, so that edits are not counted.
    _, counts = doomed.only("pk").delete()
    transaction.on_commit(ending.scrub, robust=True)
    return counts.get(Job._meta.label, 0)
