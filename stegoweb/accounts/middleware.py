from http import HTTPStatus
from pathlib import PurePosixPath

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import is_valid_path, reverse
from django.utils.deprecation import MiddlewareMixin

from . import second_factor

SESSION_KEY = "interrupted_post"
# Setting up a second factor, showing who one is for that, and signing out.
OPEN_WITHOUT_SECOND_FACTOR = {
    "mfa_index",
    "mfa_activate_totp",
    "mfa_add_webauthn",
    "account_reauthenticate",
    "sso_reauthenticate",
    "openid_connect_login",
    "openid_connect_callback",
    "account_logout",
    "end_session",
}


class SecondFactorMiddleware(MiddlewareMixin):
    """Leads whoever lacks a required second factor to setting one up. Tokens and websockets check for themselves."""

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        match = request.resolver_match
        if settings.SECOND_FACTOR == "optional" or match is None or match.namespace == "api":
            return None
        if match.view_name in OPEN_WITHOUT_SECOND_FACTOR or not second_factor.is_missing(request.user):
            return None
        if "text/html" in request.headers.get("Accept", "text/html"):
            return redirect("mfa_index")
        refusal = second_factor.refusal()
        return JsonResponse(refusal.as_dict(), status=refusal.status)


class InterruptedPostMiddleware(MiddlewareMixin):
    """Helps someone who sent a form after their session had ended.

    Signing in leads back to the form's address by GET. Where that takes only POST, they get the page above it.
    """

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if request.method == "POST" and _leads_to_sign_in(response) and request.accepts("text/html"):
            request.session[SESSION_KEY] = request.path
            messages.warning(request, "You were signed out, so that was not done. Sign in, and then do it again.")
        elif (
            request.method == "GET"
            and response.status_code == HTTPStatus.METHOD_NOT_ALLOWED
            and request.session.get(SESSION_KEY) == request.path
        ):
            return redirect(_page_above(request.path))
        return response


def _leads_to_sign_in(response: HttpResponse) -> bool:
    starts = tuple(f"{reverse(name)}?next=" for name in ("account_login", "admin:login"))
    return response.get("Location", "").startswith(starts)


def _page_above(path: str) -> str:
    for parent in PurePosixPath(path).parents:
        match = is_valid_path(f"{parent}/")
        # The admin's routes that match any path have no name.
        if match and match.url_name:
            return f"{parent}/"
    return "/"
