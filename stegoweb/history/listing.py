"""A page of someone's history, found by position rather than by number, so that its cost does not grow."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from uuid import UUID

from django.db.models import Q

from stegoweb.jobs.models import Job, JobQuerySet, Kind
from stegoweb.jobs.owners import Owner

from .search import condition

PAGE_SIZE = 20
# A place in the history: a job's time in microseconds, and its id to settle ties.
CURSOR = r"^[0-9]{1,17}-[0-9a-f]{32}$"

_UNLISTED = ("sealed_input", "sealed_secret", "sealed_draft", "progress", "sentences", "parts")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


@dataclass(frozen=True)
class Page:
    jobs: list[Job]
    newer: str | None
    older: str | None


def everything(owner: Owner) -> JobQuerySet:
    """All of the owner's hides and reveals, with those that are not kept and so never listed."""
    return Job.objects.owned_by(owner).exclude(kind=Kind.WORK)


def matching(owner: Owner, *, search: str = "", kind: str = "", method: str = "", state: str = "") -> JobQuerySet:
    filters = {"kind": kind, "method": method, "state": state}
    jobs = Job.objects.history_of(owner).filter(**{name: value for name, value in filters.items() if value})
    return jobs.filter(condition(search)).defer(*_UNLISTED)


def page(jobs: JobQuerySet, *, before: str | None = None, after: str | None = None, size: int = PAGE_SIZE) -> Page:
    """The newest jobs, or those just older than `before`, or those just newer than `after`."""
    if after:
        found = list(_beyond(jobs, after, "gt").order_by("created_at", "pk")[: size + 1])
        if len(found) <= size:
            return page(jobs, size=size)
        found = found[:size][::-1]
        return Page(found, cursor_at(found[0]), cursor_at(found[-1]))
    found = list((_beyond(jobs, before, "lt") if before else jobs).order_by("-created_at", "-pk")[: size + 1])
    newer = (cursor_at(found[0]) if found else before) if before else None
    return Page(found[:size], newer, cursor_at(found[size - 1]) if len(found) > size else None)


def cursor_at(job: Job) -> str:
    return f"{(job.created_at - _EPOCH) // _MICROSECOND}-{job.pk.hex}"


def _beyond(jobs: JobQuerySet, cursor: str, side: str) -> JobQuerySet:
    microseconds, pk = cursor.split("-")
    time = _EPOCH + int(microseconds) * _MICROSECOND
    # The first condition is what lets the database start in the middle of its index.
    return jobs.filter(
        Q(**{f"created_at__{side}e": time}), Q(**{f"created_at__{side}": time}) | Q(**{f"pk__{side}": UUID(pk)})
    )
