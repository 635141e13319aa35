from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.deprecation import MiddlewareMixin

MESSAGES: dict[int, str] = {
    HTTPStatus.NOT_FOUND: "There is no such call. They are listed at /api/docs.",
    HTTPStatus.METHOD_NOT_ALLOWED: "This path does not take that method. The Allow header lists those that it does.",
    HTTPStatus.INTERNAL_SERVER_ERROR: "The server failed. Try again, or tell an admin.",
}
CODES: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: "unauthorized",
    HTTPStatus.NOT_FOUND: "not_found",
    HTTPStatus.METHOD_NOT_ALLOWED: "method_not_allowed",
    HTTPStatus.INTERNAL_SERVER_ERROR: "internal_error",
}


def code_for(status: int) -> str:
    """For a refusal that does not come from a service, which would have given its own."""
    return CODES.get(status, "invalid_input")


class JsonErrorMiddleware(MiddlewareMixin):
    """Gives the API's shape to the errors that Django and Ninja answer with a page or plain text."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        is_json = response.get("Content-Type", "").startswith("application/json")
        if not request.path.startswith("/api/") or response.status_code < HTTPStatus.BAD_REQUEST or is_json:
            return response
        message = MESSAGES.get(response.status_code, f"{response.reason_phrase}.")
        code = code_for(response.status_code)
        # The same response is kept, with its headers and Django's note that it has been logged.
        response.content = JsonResponse({"error": message, "field": None, "code": code}).content
        response["Content-Type"] = "application/json"
        return response
