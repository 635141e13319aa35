"""How long a person's jobs are kept.

A job's `expires_at` follows its owner's choice. The site's cap is applied on top of that and is never stored, so
setting, changing or lifting it needs no pass over the rows.
"""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone

from .models import Job, JobQuerySet, Retention
from .owners import GUEST_KEY, Owner

# For a guest who asks, and for a job that no worker takes. It is short of a day by more than
# the time between two tidyings.
GUEST_LIFETIME = timedelta(hours=23, minutes=55)


def retention_days(user: User) -> int | None:
    retention = Retention.objects.filter(user=user).first()
    return retention.days if retention else Retention.DEFAULT_DAYS


def days_kept(user: User) -> int | None:
    """The user's choice, or the site's cap if that is shorter. None is for ever."""
    return min(filter(None, [retention_days(user), settings.HISTORY_DAYS]), default=None)


def expiry_of(job: Job) -> datetime | None:
    if settings.HISTORY_DAYS is None:
        return job.expires_at
    capped = job.created_at + timedelta(days=settings.HISTORY_DAYS)
    return min(job.expires_at or capped, capped)


def past_the_cap() -> JobQuerySet:
    if settings.HISTORY_DAYS is None:
        return Job.objects.none()
    oldest = timezone.now() - timedelta(days=settings.HISTORY_DAYS)
    # Naming the users lets the database use their histories' index. A guest's jobs go within a day anyway.
    return Job.objects.filter(user__in=User.objects.all(), created_at__lte=oldest)


def set_retention(*, user: User, days: int | None) -> None:
    """Applies to the jobs that the user has already, too. None keeps them until they are deleted."""
    Retention.objects.update_or_create(user=user, defaults={"days": days})
    _apply_retention(user)


def adopt_guest_jobs(*, request: HttpRequest | None, user: User, **_: Any) -> None:
    if request is not None and (guest := request.session.pop(GUEST_KEY, "")):
        jobs = Job.objects.filter(guest=guest)
        jobs.filter(keep=True).update(brief=False)
        jobs.update(user=user, guest="")
        _apply_retention(user)


def lifetime(user: User | None) -> timedelta | None:
    if user is None:
        return GUEST_LIFETIME
    days = retention_days(user)
    return None if days is None else timedelta(days=days)


def _apply_retention(user: User) -> None:
    span = lifetime(user)
    Job.objects.history_of(Owner(user=user)).update(expires_at=None if span is None else F("created_at") + span)
