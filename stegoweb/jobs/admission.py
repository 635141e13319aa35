"""Who may start a job now."""

from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network
from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac

from .models import Allowance, GuestAddress, Job, Kind
from .owners import Owner

WINDOW = timedelta(minutes=1)
# Polishing one cover takes many small jobs, so several edits count as one job.
EDITS_PER_JOB = 4


class Refused(Exception):
    """No job was started. The message is for the person who asked."""

    def __init__(
        self, message: str, *, field: str | None = None, status: int = 400, code: str = "invalid_input"
    ) -> None:
        super().__init__(message)
        self.field = field
        self.status = status
        self.code = code

    def as_dict(self) -> dict[str, str | None]:
        return {"error": str(self), "field": self.field, "code": self.code}


def admit(owner: Owner, kind: str) -> None:
    """Counts one more job, or refuses it. The lock lasts to the end of the caller's transaction."""
    if owner.user is None and not settings.ALLOW_GUESTS:
        raise Refused("Sign in to use this site.", status=403, code="signed_out")
    if owner.user is None and settings.GUESTS_ONLY_REVEAL and kind != Kind.REVEAL:
        raise Refused("Sign in to hide. Without an account you can only reveal.", status=403, code="signed_out")
    key = f"user {owner.user.pk}" if owner.user else _address_key(owner.address)
    allowance, _ = Allowance.objects.select_for_update().get_or_create(key=key)
    now = timezone.now()
    if now - allowance.since >= WINDOW:
        allowance.since, allowance.used, allowance.edits = now, 0, 0
    if allowance.used + allowance.edits // EDITS_PER_JOB >= settings.JOBS_PER_MINUTE:
        wait = (allowance.since + WINDOW - now).seconds + 1
        raise Refused(
            f"The limit is {settings.JOBS_PER_MINUTE} jobs a minute. Try again in {wait} s.",
            status=429,
            code="too_many_jobs",
        )
    _check_open_jobs(owner, key)
    if kind == Kind.EDIT:
        allowance.edits += 1
    else:
        allowance.used += 1
    allowance.save()


def _check_open_jobs(owner: Owner, key: str) -> None:
    open_jobs = Job.objects.open().exclude(kind=Kind.WORK)
    limit = settings.OPEN_JOBS_PER_OWNER
    if open_jobs.owned_by(owner).count() >= limit:
        raise Refused(
            f"You have {limit} jobs waiting already. Let one finish, or cancel one.", status=429, code="too_many_jobs"
        )
    if owner.user is not None:
        return
    GuestAddress.objects.update_or_create(guest=owner.guest, defaults={"key": key})
    neighbours = GuestAddress.objects.filter(key=key).values("guest")
    if open_jobs.filter(user=None, guest__in=neighbours).count() >= limit:
        message = f"Guests at your address have {limit} jobs waiting already. Let one finish, or sign in."
        raise Refused(message, status=429, code="too_many_jobs")


def _address_key(address: str) -> str:
    try:
        ipv6 = IPv6Address(address)
    except ValueError:
        network = address
    else:
        # One IPv6 subscriber can send from any address in a whole /64.
        network = str(ipv6.ipv4_mapped or IPv6Network((int(ipv6), 64), strict=False))
    return salted_hmac("stegoweb.jobs", network).hexdigest()


def forget_addresses(**_: Any) -> None:
    GuestAddress.objects.exclude(guest__in=Job.objects.open().values("guest")).delete()
