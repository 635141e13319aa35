"""Makes the broker and the workers agree with the rows again, whatever was lost.

Any number of processes may do this at once: each change is one conditional update, and a repeated message is harmless.
"""

import logging
from datetime import timedelta

from django.db.models import Count, F
from django.utils import timezone

from stegoweb.jobs import broker, ending, questions, turns, updates
from stegoweb.jobs.models import MAX_ATTEMPTS, SILENCE, Job, State

from . import holding

logger = logging.getLogger(__name__)

# A message for a younger row is probably still on its way.
SETTLED = timedelta(seconds=1)


def recover() -> None:
    now = timezone.now()
    for job in Job.objects.filter(state=State.RUNNING).defer("sealed_input", "progress"):
        assert job.started_at and job.heartbeat_at
        if now - job.heartbeat_at > SILENCE:
            _take_back(job)
        elif now - job.started_at > timedelta(seconds=job.time_limit):
            message = f"The job was stopped at this site's time limit of {job.time_limit:,} seconds."
            ending.fail(job, Job.objects.filter(state=State.RUNNING), "time_limit", message)
    holding.follow_downloads()
    _resend()


def hand_back(worker: str) -> None:
    """Queues a stopping worker's jobs again at once. It is not their fault, so the attempt does not count."""
    running = Job.objects.filter(state=State.RUNNING, worker=worker)
    running.update(state=State.QUEUED, progress={}, attempts=F("attempts") - 1, **questions.NO_QUESTION)


def _take_back(job: Job) -> None:
    silent = Job.objects.filter(pk=job.pk, state=State.RUNNING, heartbeat_at=job.heartbeat_at)
    if job.attempts >= MAX_ATTEMPTS:
        message = f"A worker stopped each of the {MAX_ATTEMPTS} times that it ran this job. It may need more memory."
        ending.fail(job, silent, "worker_lost", message)
    elif silent.update(state=State.QUEUED, progress={}, **questions.NO_QUESTION):
        logger.warning("job=%s lost worker=%s and is queued again", job.id, job.worker)
        updates.announce(job.id)
        broker.send(job)


def _resend() -> None:
    """Sends as many messages as each queue is short of."""
    waiting = turns.ready().filter(created_at__lt=timezone.now() - SETTLED)
    for queue, rows in waiting.values_list("queue").annotate(Count("pk")):
        missing = max(0, rows - broker.length(queue))
        for job in waiting.filter(queue=queue).only("kind", "queue")[:missing]:
            broker.send(job)
