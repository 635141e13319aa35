"""The pages under /accounts/, and two helpers that other apps' views share."""

from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest


class SignedInRequest(HttpRequest):
    user: User


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None
