"""One-time links that let a person sign up, even where sign-up is off."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from . import keys
from .models import Invitation

LIFETIME = timedelta(days=7)


def admin_exists() -> bool:
    return User.objects.filter(is_staff=True, is_active=True).exists()


def create(*, note: str, first_admin: bool = False) -> str:
    """Returns the link, which cannot be had again."""
    key = keys.generate()
    expires_at = timezone.now() + LIFETIME
    Invitation.objects.create(digest=keys.digest(key), note=note, first_admin=first_admin, expires_at=expires_at)
    return settings.SITE_URL + reverse("join", args=[key])


def find(key: str) -> Invitation | None:
    invitation = Invitation.objects.filter(digest=keys.digest(key), expires_at__gt=timezone.now()).first()
    return None if invitation and invitation.first_admin and admin_exists() else invitation


def use(invitation: Invitation) -> bool:
    """False if someone else was first. Each web process prints its own admin link, and one use ends them all."""
    same = {"first_admin": True} if invitation.first_admin else {"pk": invitation.pk}
    deleted, _ = Invitation.objects.filter(**same).delete()
    return deleted > 0


def expire(**_: object) -> None:
    Invitation.objects.filter(expires_at__lte=timezone.now()).delete()
