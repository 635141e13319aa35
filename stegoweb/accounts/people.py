"""Shutting people out, and letting them leave."""

from typing import Any

from allauth.mfa.models import Authenticator
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest

from stegoweb.jobs import services
from stegoweb.jobs.models import Job
from stegoweb.jobs.owners import Owner

from . import audit, second_factor, sessions


def is_last_admin(user: User) -> bool:
    others = User.objects.filter(is_staff=True, is_active=True).exclude(pk=user.pk)
    return user.is_staff and not others.exists()


def revoke_access(user: User) -> None:
    """Ends the user's sessions, tokens and open jobs. Their history stays, and their training goes on."""
    sessions.end_all(user)
    user.tokens.all().delete()
    for job in Job.objects.owned_by(Owner(user=user)).open():
        services.cancel(job=job)


def end_weaker_sessions(*, request: HttpRequest, user: User, authenticator: Authenticator, **_: Any) -> None:
    """After a first second factor. Other browsers got in without one, and would now pass for having used it."""
    if list(second_factor.factors(user)) == [authenticator]:
        sessions.end_all(user, but=request.session.session_key or "")


@transaction.atomic
def reset_second_factor(user: User, *, by: Any) -> None:
    """For someone whose phone is lost, along with any session that is open on it."""
    removed, _ = Authenticator.objects.filter(user=user).delete()
    if removed:
        sessions.end_all(user)
        audit.account(by, user, "Reset the second factor")


@transaction.atomic
def delete(user: User) -> None:
    """Deletes an account and all that it owns. Its models and its training belong to the site, and stay."""
    services.delete(jobs=Job.objects.owned_by(Owner(user=user)))
    user.delete()
