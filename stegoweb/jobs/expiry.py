"""Forgetting, on time. Every web process and worker does it, so it needs no scheduler and no Redis."""

from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from . import ending, reserve, retention, services
from .admission import WINDOW
from .models import Allowance, Job, Worker
from .repeating import Repeater
from .signals import tidying

WIPE_SECONDS = 5
TIDY_SECONDS = 60
BATCH = 5_000


@reserve.may_draw
def wipe_secrets() -> None:
    """All that is promised to go within ten minutes: secrets, full error messages and brief jobs."""
    # Those that would outlive their time before the next round go now.
    next_round = timezone.now() + timedelta(seconds=WIPE_SECONDS)
    due = Job.objects.filter(secret_expires_at__lte=next_round)
    if due.exists():
        due.wipe()
        ending.scrub()
    brief = Job.objects.filter(brief=True, expires_at__lte=next_round)
    if brief.exists():
        services.delete(jobs=brief)


def tidy() -> None:
    reserve.refill()
    now = timezone.now()
    for expired in (Job.objects.filter(expires_at__lte=now), retention.past_the_cap()):
        while batch := list(expired.values_list("pk", flat=True)[:BATCH]):
            services.delete(jobs=Job.objects.filter(pk__in=batch))
    Allowance.objects.filter(since__lt=now - WINDOW).delete()
    Worker.objects.filter(seen_at__lt=now - timedelta(hours=1)).delete()
    SessionStore.clear_expired()
    tidying.send_robust(Job)
    ending.scrub()


def start() -> None:
    Repeater(wipe_secrets, WIPE_SECONDS).start()
    Repeater(tidy, TIDY_SECONDS).start()
