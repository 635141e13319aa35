from http import HTTPStatus
from pathlib import PurePosixPath

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import is_valid_path, reverse
from django.utils.deprecation import MiddlewareMixin

SESSION_KEY = "interrupted_post"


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
