"""One-time links that let a person sign up, even where sign-up is off."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.sessions.backends.base import SessionBase
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from . import keys
from .models import Invitation

LIFETIME = timedelta(days=7)
SESSION_KEY = "invitation"


def admin_exists() -> bool:
    return User.objects.filter(is_staff=True, is_active=True).exists()


def create(*, note: str, first_admin: bool = False) -> str:
    """Returns the link, which cannot be had again."""
    key = keys.generate()
    expires_at = timezone.now() + LIFETIME
    Invitation.objects.create(digest=keys.digest(key), note=note, first_admin=first_admin, expires_at=expires_at)
    return link(key)


def link(key: str) -> str:
    return settings.SITE_URL + reverse("join", args=[key])


def _usable() -> QuerySet[Invitation]:
    current = Invitation.objects.filter(expires_at__gt=timezone.now())
    return current.filter(first_admin=False) if admin_exists() else current


def find(key: str) -> Invitation | None:
    return _usable().filter(digest=keys.digest(key)).first()


def hold(session: SessionBase, invitation: Invitation) -> None:
    """Remembers an opened link while its holder is away at the single sign-on provider."""
    session[SESSION_KEY] = invitation.digest


def held(session: SessionBase, confirmed_address: str) -> Invitation | None:
    """The invitation whose link this browser has opened, or else the one that was mailed to this address."""
    opened = _usable().filter(digest=session.get(SESSION_KEY, "")).first()
    return opened or _usable().exclude(email="").filter(email=confirmed_address).first()


def use(invitation: Invitation) -> bool:
    """False if someone else was first. Each web process prints its own admin link, and one use ends them all."""
    same = {"first_admin": True} if invitation.first_admin else {"pk": invitation.pk}
    deleted, _ = Invitation.objects.filter(**same).delete()
    return deleted > 0


def expire(**_: object) -> None:
    Invitation.objects.filter(expires_at__lte=timezone.now()).delete()
