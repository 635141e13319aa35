from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe


@require_safe
@ensure_csrf_cookie
def contacts(request: HttpRequest) -> HttpResponse:
    return render(request, "contacts/contacts.html")


@require_POST
def end_session(request: HttpRequest) -> HttpResponse:
    """The last step of clearing a browser. The session opens a user's or a guest's jobs, and no script can end it."""
    logout(request)
    return JsonResponse({})
