"""Reloading a page that answered a form sends the form again. These tell that from a new request."""

from django.http import HttpRequest

from . import keys

SESSION_KEY = "forms_done"
REMEMBERED = 20


def _fingerprint(request: HttpRequest) -> str:
    # The CSRF token is masked anew for each page, so a form that was filled in again has another fingerprint.
    return keys.digest(f"{request.path}?{request.POST.urlencode()}")


def is_repeat(request: HttpRequest) -> bool:
    return request.method == "POST" and _fingerprint(request) in request.session.get(SESSION_KEY, [])


def remember(request: HttpRequest) -> None:
    done = [*request.session.get(SESSION_KEY, []), _fingerprint(request)]
    request.session[SESSION_KEY] = done[-REMEMBERED:]
