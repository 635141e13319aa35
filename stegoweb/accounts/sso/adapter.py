"""Which account a person from the provider gets, if any."""

import logging
from typing import Any

from allauth.account.models import EmailAddress
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from allauth.socialaccount.providers.base import AuthError
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import redirect, render
from django.urls import reverse

from stegoweb.accounts import audit, invitations, keys, sso

logger = logging.getLogger(__name__)


class Adapter(DefaultSocialAccountAdapter):
    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]) -> User:
        # An id is unique at one provider only. If the site moves to another, its user 7 must not get this account.
        sociallogin.account.uid = sso.uid_prefix() + keys.digest(sociallogin.account.uid)
        sociallogin.account.extra_data = {}  # The site has no use for a real name or a photo.
        wanted = {"username": (data.get("username") or "")[:150], "email": data.get("email")}
        return super().populate_user(request, sociallogin, wanted)

    def authenticate_by_email(self, sociallogin: SocialLogin) -> tuple[User, str] | None:
        """An account is joined by its address only if both sides have confirmed that address."""
        address = _confirmed_address(sociallogin)
        known = EmailAddress.objects.filter(email=address, verified=True).first()
        # If it is connected already, this is someone else, who has been given a former colleague's address.
        if known is None or sso.is_connected(known.user):
            return None
        return known.user, address

    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        """Being known to the provider is not enough by itself, since some providers know everybody."""
        address = _confirmed_address(sociallogin)
        is_colleague = "*" in settings.OIDC_DOMAINS or address.rpartition("@")[2] in settings.OIDC_DOMAINS
        if settings.ACCOUNT_SIGNUP_ENABLED or is_colleague or invitations.held(request.session, address):
            return True
        raise _no_account(request)

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> User:
        invitation = invitations.held(request.session, _confirmed_address(sociallogin))
        # The first admin's link is used on its own page, to which the sign-in leads back.
        is_used = invitation is not None and not invitation.first_admin
        if invitation and is_used and not invitations.use(invitation):
            raise _no_account(request)
        user = super().save_user(request, sociallogin, form)
        if is_used:
            audit.own_account(user, f"Used the invitation for {invitation}")
        return user

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: SocialAccount) -> str:
        return reverse("account")

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: Any = None, exception: Any = None, extra_context: Any = None
    ) -> None:
        if error == AuthError.CANCELLED:
            messages.info(request, "The sign-in was cancelled or not allowed at the provider.")
            raise ImmediateHttpResponse(redirect("account" if request.user.is_authenticated else "account_login"))
        if exception:
            cause = exception.__cause__ or exception
            logger.error("Single sign-on failed. Check the STEGOWEB_OIDC settings. %r", cause)
        elif "error" in request.GET:
            logger.error("The single sign-on provider answered %r.", request.GET["error"][:100])
        elif request.user.is_authenticated:
            # Back has brought them to an answer that is used already.
            raise ImmediateHttpResponse(redirect("/"))


def _confirmed_address(sociallogin: SocialLogin) -> str:
    return next((address.email.lower() for address in sociallogin.email_addresses if address.verified), "")


def _no_account(request: HttpRequest) -> ImmediateHttpResponse:
    return ImmediateHttpResponse(render(request, "socialaccount/no_account.html", status=403))
