"""Keeps what people typed, and their one-time links, out of error reports and logs."""

import logging

from django.http import HttpRequest
from django.views.debug import SafeExceptionReporterFilter


class AlwaysFilter(SafeExceptionReporterFilter):
    """Django's own filter stands aside in debug mode, and its debug page then prints the form's fields."""

    def is_active(self, request: HttpRequest | None) -> bool:
        return True


class RouteFilter(logging.Filter):
    """Django logs a failed request's path, which may be a one-time link. This puts the path's pattern in its place."""

    def filter(self, record: logging.LogRecord) -> bool:
        request = getattr(record, "request", None)
        if isinstance(request, HttpRequest) and isinstance(record.args, tuple):
            route = _route(request)
            record.args = tuple(route if argument == request.path else argument for argument in record.args)
        return True


def _route(request: HttpRequest) -> str:
    if request.resolver_match is not None:
        return f"/{request.resolver_match.route}"
    # It failed before it reached a view.
    first, _, rest = request.path.removeprefix("/").partition("/")
    return f"/{first}/..." if rest else request.path
