"""Where this site departs from allauth's defaults."""

import logging
import time
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from allauth.account import app_settings
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from . import sso

logger = logging.getLogger(__name__)

SIGNED_IN_AT = "signed_in_at"


class MailNotSent(Exception):
    def __init__(self) -> None:
        super().__init__("The mail could not be sent. Try again later, or tell an admin.")


class Adapter(DefaultAccountAdapter):
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except (OSError, ValueError) as error:  # ValueError: an address or a password that SMTP cannot carry
            logger.error("Mail was not sent (%s). Check EMAIL_URL.", type(error).__name__)
            raise MailNotSent from None

    def send_confirmation_mail(self, request: HttpRequest, emailconfirmation: Any, signup: bool) -> None:
        # A slow mail server must not hold a sign-up's transaction open, since on SQLite that stops every writer.
        transaction.on_commit(partial(self._send_confirmation, request, emailconfirmation, signup))

    def _send_confirmation(self, request: HttpRequest, confirmation: Any, signup: bool) -> None:
        """Says what happened. allauth's own message always reports success, so its template is empty."""
        email = confirmation.email_address.email
        try:
            super().send_confirmation_mail(request, confirmation, signup)
        except MailNotSent as error:
            # The limit protects an inbox, and nothing reached this one.
            ratelimit.clear(request, action="confirm_email", key=email)
            messages.error(request, str(error))
        else:
            messages.info(request, f"A link is on its way to {email}. Open it to confirm the address.")

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return _at_site_url(super().get_email_confirmation_url(request, emailconfirmation))

    def get_reset_password_from_key_url(self, key: str) -> str:
        return _at_site_url(super().get_reset_password_from_key_url(key))

    def validate_unique_email(self, email: str) -> str:
        if EmailAddress.objects.is_verified(email):
            raise self.validation_error("email_taken")
        return email

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.PASSWORDS_ENABLED and super().is_open_for_signup(request)

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """Every check of a password comes through here."""
        if not settings.PASSWORDS_ENABLED:
            raise ValidationError(f"This site takes no passwords. Sign in with {settings.OIDC_NAME}.")
        super().pre_authenticate(request, **credentials)

    def login(self, request: HttpRequest, user: Any) -> None:
        super().login(request, user)
        request.session[SIGNED_IN_AT] = time.time()

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """A fresh sign-in will do for setting up a way to sign in, and is the only proof where there is no password."""
        is_fresh = time.time() - self.request.session.get(SIGNED_IN_AT, 0) < app_settings.REAUTHENTICATION_TIMEOUT
        if is_fresh and (app in ("allauth.mfa", "allauth.socialaccount") or not sso.has_password(self.request.user)):
            return False
        return super().is_reauthentication_required(app=app, **kwargs)

    def get_reauthentication_methods(self, user: Any) -> list[dict[str, Any]]:
        if user.is_authenticated and not sso.has_password(user):
            return [{"id": "sso", "description": "Sign in again", "url": reverse("sso_reauthenticate")}]
        return super().get_reauthentication_methods(user)

    def can_delete_email(self, email_address: EmailAddress) -> bool:
        """People sign in by name, so no account needs an address."""
        return True

    def get_email_verification_redirect_url(self, email_address: EmailAddress) -> str:
        return reverse("account")

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """Wrong guesses count against one password, so a new one starts afresh, whoever set it."""
        user = User.objects.filter(username__iexact=credentials.get("username", "")).first()
        if user is None:
            return super()._get_login_attempts_cache_key(request, **credentials)
        return f"password:{user.pk}:{user.get_session_auth_hash()}"


def _at_site_url(link: str) -> str:
    """allauth takes a link's port from the Host header, which whoever asks for the mail can choose."""
    return settings.SITE_URL + urlsplit(link).path if settings.SITE_URL_IS_GIVEN else link
