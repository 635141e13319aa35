"""Whose job is next. People take turns, so someone with many jobs keeps nobody waiting for more than one."""

from collections import Counter
from datetime import datetime
from uuid import UUID

from django.db.models import Max

from .models import GuestAddress, Job, JobQuerySet, Kind, Queue, State

# The key in a queued hide's progress that names the download it waits for.
AWAITED = "download"


def held() -> JobQuerySet:
    """Queued jobs that cannot run until their model has been downloaded."""
    return Job.objects.filter(state=State.QUEUED, progress__has_key=AWAITED)


def ready() -> JobQuerySet:
    return Job.objects.filter(state=State.QUEUED).exclude(progress__has_key=AWAITED)


def line(queue: str) -> list[UUID]:
    """The ids of the jobs that can run, in the order in which workers will take them.

    Each round takes one job from each person. Someone whose job is running sits a round out, and goes
    to the back of the line when it ends.
    """
    waiting = list(ready().filter(queue=queue).order_by("created_at").values_list("pk", "user", "guest", "created_at"))
    if queue == Queue.TRAINING or len(waiting) < 2:
        return [job_id for job_id, *_ in waiting]

    addresses = dict(GuestAddress.objects.values_list("guest", "key"))

    def person(user: int | None, guest: str) -> int | str:
        return user or addresses.get(guest, guest)

    served = Job.objects.exclude(kind=Kind.WORK).filter(started_at__isnull=False)
    running = served.filter(state=State.RUNNING).values_list("user", "guest")
    rounds = Counter(person(user, guest) for user, guest in running)

    *_, oldest = waiting[0]
    ended = served.filter(finished_at__gt=oldest).values_list("user", "guest").annotate(last=Max("finished_at"))
    last_served = {person(user, guest): last for user, guest, last in ended.order_by("last")}

    order: dict[UUID, tuple[int, datetime]] = {}
    for job_id, user, guest, created_at in waiting:
        owner = person(user, guest)
        order[job_id] = (rounds[owner], max(created_at, last_served.get(owner, created_at)))
        rounds[owner] += 1
    return sorted(order, key=order.__getitem__)


def place(job: Job) -> int | None:
    """Counted from 1. None for a job that is not in line."""
    ids = line(job.queue)
    return ids.index(job.id) + 1 if job.id in ids else None
