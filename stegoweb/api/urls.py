"""The API as a whole: who may call it, and the one shape of its errors."""

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer

from stegoweb.accounts import tokens
from stegoweb.jobs.owners import Owner
from stegoweb.jobs.services import Refused

from .endpoints import router
from .middleware import code_for
from .parsing import StrictJson, refuse_unknown_input


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Owner | None:
        user = tokens.authenticate(token.strip())
        return Owner(user=user) if user else None


api = NinjaAPI(
    title="stegoweb",
    version="1",
    urls_namespace="api",
    auth=Token(),
    parser=StrictJson(),
    # Highlighting is slow on long texts, and the validator is another site.
    docs=Swagger({"syntaxHighlight": False, "validatorUrl": None, "defaultModelsExpandDepth": -1}),
)
api.add_decorator(refuse_unknown_input)
api.add_router("", router)


def _error(request: HttpRequest, status: int, message: str, field: str | None = None) -> HttpResponse:
    return api.create_response(request, {"error": message, "field": field, "code": code_for(status)}, status=status)


@api.exception_handler(Refused)
def _refused(request: HttpRequest, error: Refused) -> HttpResponse:
    return api.create_response(request, error.as_dict(), status=error.status)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    first = error.errors[0]
    field = str(first["loc"][-1])
    if field == "order":
        return _error(request, 400, "Send a JSON object as the body.")
    return _error(request, 400, f"{field}: {first['msg']}.", field)


@api.exception_handler(HttpError)
def _unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    if isinstance(error.__cause__, Refused):  # Ninja wraps whatever a parser raises.
        return _refused(request, error.__cause__)
    return _error(request, error.status_code, "The body is not JSON. Check its quotes, and write line breaks as \\n.")


@api.exception_handler(AuthenticationError)
def _unknown_caller(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    response = _error(request, 401, "Make a token at /accounts/tokens/, and send it as 'Authorization: Bearer TOKEN'.")
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(Http404)
def _not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return _error(request, 404, "You have no such job. It may have expired.")


@csrf_exempt
def _root(request: HttpRequest) -> HttpResponse:
    """Ninja's own view here would blame a POST on its missing CSRF token."""
    raise Http404


urlpatterns = [path("", _root), path("", api.urls)]
