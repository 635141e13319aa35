"""What to tell people about a job, and about the queues."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from cryptography.fernet import InvalidToken
from django.db.models import Avg, Count, F, Min, Q
from django.utils import timezone

from . import broker, turns
from .models import MAX_ATTEMPTS, Job, Queue, State, Worker
from .sealing import unseal


def snapshot(job: Job) -> dict[str, Any]:
    """For the job's owner. It never holds a revealed secret."""
    place = _place(job)
    return {
        "id": str(job.id),
        "kind": job.kind,
        "state": job.state,
        "attempts": job.attempts,
        **{"fraction": 0.0, "texts": [], "detail": "", "losses": []},
        **job.progress,
        "stage": _stage(job, place),
        "place": place,
        "text": job.cover or None,
        "serial": job.serial or None,
        "figures": job.figures,
        "error": error_message(job) or None,
        "error_code": job.error_code or None,
        "error_field": job.error_field or None,
    }


def revealed_secret(job: Job) -> str | bytes | None:
    return _unless_wiped(job, job.sealed_secret)


def error_message(job: Job) -> str:
    """For the job's owner: the full message while the row holds it, and then the summary."""
    return _unless_wiped(job, job.sealed_error) or job.error


def _unless_wiped(job: Job, sealed: bytes | memoryview | None) -> Any:
    if sealed is None or job.secret_expires_at is None or job.secret_expires_at <= timezone.now():
        return None
    try:
        return unseal(sealed)
    except InvalidToken:  # The site's key was replaced, which is as good as a wipe.
        return None


def _place(job: Job) -> int | None:
    return turns.place(job) if job.state == State.QUEUED else None


def _stage(job: Job, place: int | None) -> str:
    if place:
        return _waiting(job, place)
    if turns.AWAITED in job.progress:
        return job.progress["stage"]
    if job.state != State.RUNNING:
        return job.get_state_display()
    stage = job.progress.get("stage", "Starting")
    return stage if job.attempts == 1 else f"{stage} (retrying: attempt {job.attempts} of {MAX_ATTEMPTS})"


def _waiting(job: Job, place: int) -> str:
    if not broker.reachable:
        return "The queue cannot be reached. The job will start as soon as it is back"
    devices = list(Worker.objects.alive().filter(queues__contains=job.queue).values_list("device", flat=True))
    if not devices:
        return "No worker is running. The job will start as soon as one does"
    if not any(devices):
        return "A worker is starting up and loading its models"
    where = f"Number {place} in the queue" if place > 1 else "Next in the queue"
    return f"Retrying, because its worker stopped. {where}" if job.attempts else where


@dataclass(frozen=True)
class QueueReport:
    name: str
    workers: int
    queued: int
    running: int
    longest_wait: float  # of those still queued, in seconds
    # In the last hour:
    succeeded: int
    failed: int
    mean_wait: float


def queue_reports() -> list[QueueReport]:
    return [_report(queue) for queue in Queue.values]


def _report(queue: str) -> QueueReport:
    now, queued = timezone.now(), Q(state=State.QUEUED)
    jobs = Job.objects.filter(queue=queue)
    waiting = jobs.open().aggregate(
        all=Count("pk"), queued=Count("pk", filter=queued), oldest=Min("created_at", filter=queued, default=now)
    )
    ended = jobs.filter(finished_at__gt=now - timedelta(hours=1)).aggregate(
        succeeded=Count("pk", filter=Q(state=State.SUCCEEDED)),
        failed=Count("pk", filter=Q(state=State.FAILED)),
        wait=Avg(F("started_at") - F("created_at")),
    )
    return QueueReport(
        name=queue,
        workers=Worker.objects.alive().filter(queues__contains=queue).count(),
        queued=waiting["queued"],
        running=waiting["all"] - waiting["queued"],
        longest_wait=(now - waiting["oldest"]).total_seconds(),
        succeeded=ended["succeeded"],
        failed=ended["failed"],
        mean_wait=ended["wait"].total_seconds() if ended["wait"] else 0.0,
    )
