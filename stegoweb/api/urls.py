"""The API as a whole: who may call it, how bodies are read, and the one shape of its errors."""

import json
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import path
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.parser import Parser
from ninja.security import HttpBearer

import stego
from stegoweb.accounts import tokens
from stegoweb.jobs.owners import Owner
from stegoweb.jobs.services import Refused

from .endpoints import router


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Owner | None:
        user = tokens.authenticate(token.strip())
        return Owner(user=user) if user else None


class AnyEncoding(Parser):
    """PowerShell and curl on Windows do not send UTF-8 unless they are told to."""

    def parse_body(self, request: HttpRequest) -> Any:
        return json.loads(stego.decode_text(request.body))


api = NinjaAPI(
    title="stegoweb",
    version="1",
    urls_namespace="api",
    auth=Token(),
    parser=AnyEncoding(),
    # Highlighting is slow on long texts, and the validator is another site.
    docs=Swagger({"syntaxHighlight": False, "validatorUrl": None, "defaultModelsExpandDepth": -1}),
)
api.add_router("", router)


def _error(request: HttpRequest, status: int, message: str, field: str | None = None) -> HttpResponse:
    return api.create_response(request, {"error": message, "field": field}, status=status)


@api.exception_handler(Refused)
def _refused(request: HttpRequest, error: Refused) -> HttpResponse:
    return _error(request, error.status, str(error), error.field)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    first = error.errors[0]
    field = str(first["loc"][-1])
    if field == "order":
        return _error(request, 400, "Send a JSON object as the body.")
    return _error(request, 400, f"{field}: {first['msg']}.", field)


@api.exception_handler(HttpError)
def _unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    return _error(request, error.status_code, "The body is not JSON. Check its quotes, and write line breaks as \\n.")


@api.exception_handler(AuthenticationError)
def _unknown_caller(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    response = _error(request, 401, "Make a token at /accounts/tokens/, and send it as 'Authorization: Bearer TOKEN'.")
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(Http404)
def _not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return _error(request, 404, "You have no such job. It may have expired.")


urlpatterns = [path("", api.urls)]
