"""One attempt at one job: claim the row, do the work while beating, and end it."""

import logging
import time
import traceback
from collections.abc import Callable
from uuid import UUID

from cryptography.fernet import InvalidToken
from django.db import InterfaceError, OperationalError, connection, transaction
from django.utils import timezone

from stego import Progress, StegoError, announcing_compiles
from stegoweb.jobs import ending, failures, updates
from stegoweb.jobs.models import Job, State
from stegoweb.jobs.repeating import Repeater

from . import work
from .assignment import Assignment, Result, Superseded, release_connection

logger = logging.getLogger(__name__)

BEAT_SECONDS = 2
REPORT_SECONDS = 0.1
DATABASE_DOWN = (InterfaceError, OperationalError)


class Attempt:
    def __init__(self, job: Job) -> None:
        self.job = job
        # Every write goes through this filter, so a worker that was given up for dead can change nothing.
        self.row = Job.objects.filter(pk=job.pk, state=State.RUNNING, attempts=job.attempts, worker=job.worker)
        self.share_worker: Callable[[], None] = lambda: None
        self._losses: list[float] = []
        self._texts: tuple[str, ...] = ()
        self._stage = ""
        self._due = 0.0

    def beat(self) -> None:
        self.row.update(heartbeat_at=timezone.now())

    def beating(self) -> Repeater:
        return Repeater(self.beat, BEAT_SECONDS, at_once=False)

    def report(self, progress: Progress) -> None:
        self._texts = progress.texts or self._texts
        if progress.loss is not None:
            self._losses.append(progress.loss)
        elif progress.stage == self._stage and time.monotonic() < self._due:
            return
        shown = {"stage": progress.stage, "fraction": progress.fraction, "detail": progress.detail}
        try:
            if not self.row.update(progress={**shown, "texts": self._texts, "losses": self._losses}):
                raise Superseded
        except DATABASE_DOWN:
            logger.warning("job=%s carries on while the database is away", self.job.id)
            connection.close()  # It is broken for good, and the next query opens another.
        else:
            updates.announce(self.job.id)
            release_connection()
        self._stage, self._due = progress.stage, time.monotonic() + REPORT_SECONDS

    def run(self, device: str) -> None:
        try:
            with announcing_compiles(self.report):
                result = work.perform(Assignment(self.job, self.row, device, self.report, self.share_worker))
            self._succeed(result)
        except Superseded:
            logger.info("job=%s was stopped", self.job.id)
        except StegoError as error:
            ending.fail(self.job, self.row, error.code, failures.describe(error), error.field)
        except InvalidToken:
            logger.error("job=%s is sealed with another key. Give every process one STEGOWEB_SECRET_KEY.", self.job.id)
            ending.fail(
                self.job, self.row, "key_changed", "The site's key changed while this job waited. Start it again."
            )
        except DATABASE_DOWN:
            raise  # The beats stop, and recovery queues the job again.
        except Exception as error:
            # An exception's message may quote its input, so only its class and its place are logged.
            trace = "".join(traceback.format_tb(error.__traceback__))
            logger.error("job=%s raised %s\n%s", self.job.id, type(error).__name__, trace)
            message = "Something went wrong on the server. Try again; the site's log has the details."
            ending.fail(self.job, self.row, "internal_error", message)

    @transaction.atomic
    def _succeed(self, result: Result) -> None:
        result.commit()
        if not ending.end(self.job, self.row, State.SUCCEEDED, **result.columns):
            raise Superseded


def claim(job_id: UUID, *, worker: str, device: str) -> Attempt | None:
    """None if the job is not waiting. Of several workers that try at once, one gets it."""
    job = Job.objects.filter(pk=job_id, state=State.QUEUED).first()
    if job is None:
        return None
    now = timezone.now()
    unclaimed = Job.objects.filter(pk=job_id, state=State.QUEUED, attempts=job.attempts)
    job.attempts, job.worker, job.device = job.attempts + 1, worker, work.device_for(job, device)
    times = {"started_at": now, "heartbeat_at": now}
    if not unclaimed.update(state=State.RUNNING, attempts=job.attempts, worker=worker, device=job.device, **times):
        return None
    logger.info("job=%s started attempt=%s worker=%s device=%s", job.id, job.attempts, worker, job.device)
    updates.announce(job.id)
    return Attempt(job)


def run_here(attempt: Attempt) -> None:
    with attempt.beating():
        attempt.run(attempt.job.device)


def run(job_id: UUID, *, worker: str, device: str) -> None:
    """Runs this very job, out of turn, if it is waiting."""
    if attempt := claim(job_id, worker=worker, device=device):
        run_here(attempt)
