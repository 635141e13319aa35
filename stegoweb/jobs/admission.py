"""Who may start a job now."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac

from .models import Allowance, Job, Kind
from .owners import Owner

WINDOW = timedelta(minutes=1)


class Refused(Exception):
    """No job was started. The message is for the person who asked."""

    def __init__(self, message: str, *, field: str | None = None, status: int = 400) -> None:
        super().__init__(message)
        self.field = field
        self.status = status


def admit(owner: Owner) -> None:
    """Counts one more job, or refuses it. The lock lasts to the end of the caller's transaction."""
    if owner.user is None and not settings.ALLOW_GUESTS:
        raise Refused("Sign in to use this site.", status=403)
    key = f"user {owner.user.pk}" if owner.user else salted_hmac("stegoweb.jobs", owner.address).hexdigest()
    allowance, _ = Allowance.objects.select_for_update().get_or_create(key=key)
    now = timezone.now()
    if now - allowance.since >= WINDOW:
        allowance.since, allowance.used = now, 0
    if allowance.used >= settings.JOBS_PER_MINUTE:
        wait = (allowance.since + WINDOW - now).seconds + 1
        raise Refused(f"The limit is {settings.JOBS_PER_MINUTE} jobs a minute. Try again in {wait} s.", status=429)
    if Job.objects.owned_by(owner).open().exclude(kind=Kind.WORK).count() >= settings.OPEN_JOBS_PER_OWNER:
        message = f"You have {settings.OPEN_JOBS_PER_OWNER} jobs waiting already. Let one finish, or cancel one."
        raise Refused(message, status=429)
    allowance.used += 1
    allowance.save()
