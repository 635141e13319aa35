"""Authenticator apps and passkeys, which allauth asks for at sign-in, and who must have one."""

from typing import Any

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.db.models import QuerySet

from stegoweb.jobs.services import Refused


def factors(user: Any) -> QuerySet[Authenticator]:
    """Recovery codes only stand in for one of these."""
    return Authenticator.objects.filter(user=user).exclude(type=Authenticator.Type.RECOVERY_CODES)


def is_required(user: Any) -> bool:
    if settings.SECOND_FACTOR == "everyone":
        return user.is_authenticated
    return settings.SECOND_FACTOR == "admins" and user.is_staff


def is_missing(user: Any) -> bool:
    return is_required(user) and not factors(user).exists()


def refusal() -> Refused:
    message = "This site requires a second factor. Set one up at /accounts/second-factor/, then try again."
    return Refused(message, status=403, code="second_factor_required")
