"""Sessions, as seen from outside the request that carries them."""

from types import SimpleNamespace
from typing import Any, cast

from django.contrib import auth
from django.contrib.auth.models import AnonymousUser, User
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.http import HttpRequest

from . import second_factor


class ReadOnlySession(SessionStore):
    """For a caller that cannot set a cookie, such as a websocket.

    Django gives a session a new key when it first meets it after a rotation of the secret key. A browser that is
    never told the new key would be signed out, so that is left to its next page.
    """

    @property
    def key_salt(self) -> str:
        """Django signs a session with its store's class name."""
        return SessionStore().key_salt

    def cycle_key(self) -> None:
        """The key stays."""

    def flush(self) -> None:
        self.clear()

    def user(self) -> User | AnonymousUser:
        """Someone who has yet to set up a required second factor counts as signed out."""
        # Channels' own get_user ignores SECRET_KEY_FALLBACKS, and deletes the session that it cannot verify.
        request = cast(HttpRequest, SimpleNamespace(session=self))
        user = cast(Any, auth.get_user(request))
        return AnonymousUser() if second_factor.is_missing(user) else user


def end_all(user: User, *, but: str = "") -> None:
    """Signs the user out of every browser but one. Django keeps no index by user, so this reads every session."""
    theirs = [
        session.pk
        for session in Session.objects.exclude(pk=but).iterator()
        if session.get_decoded().get(auth.SESSION_KEY) == str(user.pk)
    ]
    for key in theirs:
        SessionStore().delete(key)
