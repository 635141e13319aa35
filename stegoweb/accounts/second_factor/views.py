from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account.internal.stagekit import clear_login
from allauth.mfa.base.views import AuthenticateView
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.views import activate_totp
from allauth.mfa.webauthn.views import RemoveWebAuthnView
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy

from stegoweb.accounts import second_factor
from stegoweb.accounts.views import SignedInRequest

Type = Authenticator.Type


@login_required
def overview(request: SignedInRequest) -> HttpResponse:
    held = Authenticator.objects.filter(user=request.user).order_by("pk")
    codes = held.filter(type=Type.RECOVERY_CODES).first()
    context = {
        "app": held.filter(type=Type.TOTP).first(),
        "passkeys": held.filter(type=Type.WEBAUTHN),
        "has_factor": second_factor.factors(request.user).exists(),
        "codes_left": len(codes.wrap().get_unused_codes()) if codes else 0,
        "required": second_factor.is_required(request.user),
    }
    return render(request, "mfa/index.html", context)


@login_required
def add_app(request: SignedInRequest) -> HttpResponse:
    """To a form that is sent twice, allauth would answer with the page that removes the app."""
    if second_factor.factors(request.user).filter(type=Type.TOTP).exists():
        return redirect("mfa_index")
    return activate_totp(request)


def or_overview(view: Callable[..., Any]) -> Callable[..., HttpResponse]:
    """For a page about something that another tab has removed."""

    @login_required
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, **kwargs)
        except Http404:
            return redirect("mfa_index")

    return guarded


class CheckView(AuthenticateView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().dispatch(request, *args, **kwargs)
        # If an admin has reset the factor meanwhile, this page and the sign-in would lead to each other for ever.
        if response.get("Location") == reverse("account_login"):
            clear_login(request)
        return response

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        kinds = set(second_factor.factors(self.stage.login.user).values_list("type", flat=True))
        return super().get_context_data(**kwargs) | {"has_passkey": Type.WEBAUTHN in kinds}


class RemovePasskeyView(RemoveWebAuthnView):
    success_url = reverse_lazy("mfa_index")
