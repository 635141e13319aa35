"""Whose a job is: a user's, or a guest's, who is known by a token in their session."""

import secrets
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import user_passes_test
from django.contrib.auth.models import User
from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest

GUEST_KEY = "guest"


def may_visit(user: Any) -> bool:
    return user.is_authenticated or settings.ALLOW_GUESTS


def may_hide(user: Any) -> bool:
    return user.is_authenticated or (settings.ALLOW_GUESTS and not settings.GUESTS_ONLY_REVEAL)


visitor_required = user_passes_test(may_visit)
hider_required = user_passes_test(may_hide)


@dataclass(frozen=True)
class Owner:
    user: User | None = None
    guest: str = ""
    address: str = ""  # A guest can drop their cookie, so their rate limit goes by this.

    @classmethod
    def of(cls, request: HttpRequest, *, create: bool = False) -> "Owner":
        """With `create`, a visitor becomes a guest who can own jobs. Mere reading starts no session."""
        if create and not request.user.is_authenticated:
            request.session.setdefault(GUEST_KEY, secrets.token_hex(16))
        return cls.of_session(request.user, request.session, request.META.get("REMOTE_ADDR", ""))

    @classmethod
    def of_session(cls, user: Any, session: SessionBase, address: str = "") -> "Owner":
        if user.is_authenticated:
            return cls(user=user)
        return cls(guest=session.get(GUEST_KEY, ""), address=address)
