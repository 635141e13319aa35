"""Personal tokens for the API."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from . import keys, second_factor
from .models import Token

PREFIX = "stego_"
PER_USER = 20


def create(*, user: User, name: str) -> str:
    """Returns the token itself, which cannot be had again."""
    key = PREFIX + keys.generate()
    Token.objects.create(user=user, name=name, digest=keys.digest(key))
    return key


def authenticate(key: str) -> User | None:
    token = Token.objects.select_related("user").filter(digest=keys.digest(key), user__is_active=True).first()
    if token is None:
        return None
    if second_factor.is_missing(token.user):
        raise second_factor.refusal()
    now = timezone.now()
    # A client that polls should not cost a write each time.
    if token.used_at is None or now - token.used_at > timedelta(minutes=1):
        Token.objects.filter(pk=token.pk).update(used_at=now)
    return token.user
