"""The one way in which a job ends."""

import logging
from functools import partial
from typing import Any

from django.db import connection, transaction
from django.db.models import Case, F, When
from django.utils import timezone

from . import failures, questions, updates
from .models import SECRET_LIFETIME, Job, JobQuerySet, Kind, State
from .signals import job_ended

logger = logging.getLogger(__name__)


def end(job: Job, among: JobQuerySet, state: State, **fields: Any) -> bool:
    """Ends the job if its row is still `among` those given. Of several who try at once, one succeeds."""
    now = timezone.now()
    fields |= {"state": state, "finished_at": now, "sealed_input": None, **questions.NO_QUESTION}
    if job.kind != Kind.WORK:
        fields["progress"] = {}
    # The row decides, not `job`: a guest who signed in while the job ran now keeps it.
    expiry = Case(When(brief=True, then=now + SECRET_LIFETIME), default=F("expires_at"))
    if not among.filter(pk=job.pk).update(expires_at=expiry, **fields):
        return False
    for name, value in fields.items():
        setattr(job, name, value)
    logger.info("job=%s ended state=%s %s", job.id, state, job.error_code)
    updates.announce(job.id)
    transaction.on_commit(partial(job_ended.send_robust, Job, job=job))
    transaction.on_commit(scrub, robust=True)
    return True


def fail(job: Job, among: JobQuerySet, code: str, message: str, field: str | None = None) -> bool:
    return end(job, among, State.FAILED, **failures.columns(job, code, message, field or ""))


def scrub() -> None:
    """A wiped value stays in SQLite's write-ahead log until that is emptied."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            # Writers wait while this waits for readers, so it soon gives up. The next tidying tries again.
            (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
            for pragma in ("busy_timeout=500", "wal_checkpoint(TRUNCATE)", f"busy_timeout={patience}"):
                cursor.execute(f"PRAGMA {pragma}")
