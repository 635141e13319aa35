"""A page of someone's history, found by position rather than by number, so that its cost does not grow."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from uuid import UUID

from django.db.models import Q

from stegoweb.jobs.models import Job, JobQuerySet
from stegoweb.jobs.owners import Owner

PAGE_SIZE = 20
SEARCH_WORDS = 12
# A place in the history: a job's time in microseconds, and its id to settle ties.
CURSOR = r"^[0-9]{1,17}-[0-9a-f]{32}$"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


@dataclass(frozen=True)
class Page:
    jobs: list[Job]
    newer: str | None
    older: str | None


def matching(owner: Owner, *, search: str = "", kind: str = "", method: str = "", state: str = "") -> JobQuerySet:
    filters = {"kind": kind, "method": method, "state": state}
    jobs = Job.objects.history_of(owner).filter(**{name: value for name, value in filters.items() if value})
    # Words alone are matched, so that a pasted piece of a cover is found whatever became of its quotes and spaces.
    search = unicodedata.normalize("NFC", search).replace("\0", " ")
    for word in (re.findall(r"\w+", search) or search.split())[:SEARCH_WORDS]:
        # SQLite's LIKE ignores case only in ASCII.
        lookup, pattern = ("icontains", word) if word.isascii() else ("iregex", re.escape(word))
        fields = {f"{field}__{lookup}": pattern for field in ("label", "cover", "serial", "model_name")}
        jobs = jobs.filter(Q(**fields, _connector=Q.OR))
    return jobs.defer("sealed_input", "sealed_secret", "progress")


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
