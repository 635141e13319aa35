"""What to tell people about a job, and about the queues."""

import base64
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Avg, Count, F, Min, Q
from django.utils import timezone

from . import broker, findings, questions, turns
from .models import MAX_ATTEMPTS, Job, Kind, Queue, State, Worker
from .sealing import unless_wiped


def snapshot(job: Job) -> dict[str, Any]:
    """For the job's owner. It never holds a revealed secret."""
    place = _place(job)
    return {
        "id": str(job.id),
        "url": job.get_absolute_url(),
        "kind": job.kind,
        "sealed": job.is_sealed,
        "state": job.state,
        "attempts": job.attempts,
        **{"fraction": 0.0, "texts": [], "detail": "", "losses": []},
        **job.progress,
        "stage": _stage(job, place),
        "place": place,
        "text": job.cover or None,
        "serial": job.serial or None,
        "sentences": job.sentences,
        "parts": job.parts,
        "revision": job.revision,
        "method": job.method or None,
        "model": job.model_name or None,
        "figures": job.figures,
        "question": questions.pending(job),
        **_sealed_findings(job),
        "alternatives": unless_wiped(job, job.sealed_secret) if job.kind == Kind.EDIT else None,
        "error": error_message(job) or None,
        "error_code": job.error_code or None,
        "error_field": job.error_field or None,
    }


def revealed_secret(job: Job) -> str | bytes | None:
    """The one secret that an ordinary reveal was after, if that is clear. `findings.of` gives them all."""
    result = None if job.is_sealed else findings.of(job)
    return result.meant.secret if result and result.meant else None


def can_rewrite(job: Job) -> bool:
    return unless_wiped(job, job.sealed_draft) is not None


def error_message(job: Job) -> str:
    """For the job's owner: the full message while the row holds it, and then the summary."""
    return unless_wiped(job, job.sealed_error) or job.error


def _sealed_findings(job: Job) -> dict[str, Any]:
    """The payloads that opened. Only the holder of the key can read them."""
    result = findings.of(job) if job.is_sealed else None
    if result is None:
        return {"found": None, "unopened": None}
    return {"found": [_sealed_finding(each) for each in result.found], "unopened": result.unopened}


def _sealed_finding(found: findings.Found) -> dict[str, Any]:
    assert isinstance(found.secret, bytes)
    return {
        "payload_base64": base64.b64encode(found.secret).decode(),
        "cover": found.cover,
        "quoted": found.quoted,
        "mended": found.mended,
        "method": found.method,
        "model": found.model,
    }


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
