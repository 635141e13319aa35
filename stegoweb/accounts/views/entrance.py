"""Signing in, and signing up with or without an invitation."""

from datetime import timedelta
from typing import Any

from allauth.account import views as allauth
from allauth.account.adapter import get_adapter
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from stegoweb.accounts import audit, first_admin, invitations
from stegoweb.accounts.forms import LoginForm
from stegoweb.accounts.models import Invitation

# For this long, a sign-up with a new account's name and password is taken for the same one, sent twice.
REPEAT_WINDOW = timedelta(minutes=1)


class LoginView(allauth.LoginView):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            mail=settings.MAIL_ENABLED,
            open=settings.ACCOUNT_SIGNUP_ENABLED,
            guests_only_reveal=settings.GUESTS_ONLY_REVEAL,
            **kwargs,
        )


class SignupView(allauth.SignupView):
    def form_valid(self, form: Any) -> HttpResponse:
        try:
            with transaction.atomic():
                return self.sign_up(form)
        except IntegrityError:
            # Another request took the name after the form had checked it.
            form.add_error("username", get_adapter().validation_error("username_taken"))
            return self.form_invalid(form)

    def sign_up(self, form: Any) -> HttpResponse:
        return super().form_valid(form)

    def form_invalid(self, form: Any) -> HttpResponse:
        return _finish_repeated_signup(self.request, self.get_success_url()) or super().form_invalid(form)


class InvitedSignupView(SignupView):
    invitation: Any = None

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Skips allauth's limit on sign-ups, since a whole office may answer its invitations from one IP address."""
        return super(allauth.SignupView, self).dispatch(request, *args, **kwargs)

    def is_open(self) -> bool:
        return True

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        if self.invitation.email:
            form.fields.pop("email", None)
        return form

    def sign_up(self, form: Any) -> HttpResponse:
        if not invitations.use(self.invitation):
            return _spent(self.request)
        if self.invitation.email:
            # The link went to that address and nowhere else, which confirms it.
            get_adapter().stash_verified_email(self.request, self.invitation.email)
        response = super().sign_up(form)
        if self.invitation.first_admin:
            first_admin.promote(self.user)
            return redirect("admin:index")
        audit.own_account(self.user, f"Used the invitation for {self.invitation}")
        return response


def _finish_repeated_signup(request: HttpRequest, next_url: str | None = None) -> HttpResponse | None:
    """After a double click the browser drops the first answer and its cookie, so the second must sign it in."""
    name, password = request.POST.get("username", ""), request.POST.get("password1", "")
    # The sign-in form applies the limit on wrong passwords.
    form = LoginForm({"login": name, "password": password}, request=request)
    newcomers = User.objects.filter(date_joined__gt=timezone.now() - REPEAT_WINDOW)
    if name.strip() in newcomers.values_list("username", flat=True) and form.is_valid():
        return form.login(request, redirect_url=next_url)
    return None


@rate_limit(action="login")
def _spent(request: HttpRequest) -> HttpResponse:
    return _finish_repeated_signup(request) or render(request, "accounts/link_spent.html", status=404)


def _invite(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    if settings.OIDC_ISSUER and not request.user.is_authenticated:
        invitations.hold(request.session, invitation)
    context = {"invitation": invitation}
    if settings.PASSWORDS_ENABLED:
        return InvitedSignupView.as_view(invitation=invitation, extra_context=context)(request)
    return redirect("/") if request.user.is_authenticated else render(request, "account/signup.html", context)


def join(request: HttpRequest, key: str) -> HttpResponse:
    invitation = invitations.find(key)
    if invitation is None:
        return redirect("admin:index") if request.user.is_staff and request.method == "POST" else _spent(request)
    if not (invitation.first_admin and isinstance(request.user, User)):
        return _invite(request, invitation)
    if request.method != "POST":
        return render(request, "accounts/become_admin.html")
    with transaction.atomic():
        if not invitations.use(invitation):
            return _spent(request)
        first_admin.promote(request.user)
    return redirect("admin:index")
