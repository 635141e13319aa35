"""A request is read exactly as it was sent, or refused. Nothing in it is guessed at or passed over."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest
from django.views.decorators.debug import sensitive_variables
from ninja.parser import Parser

from stegoweb.jobs.services import Refused


class StrictJson(Parser):
    @sensitive_variables()
    def parse_body(self, request: HttpRequest) -> Any:
        # A wrong guess at the encoding would change the secret before it is hidden.
        try:
            text = request.body.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise Refused("The body is not UTF-8. Send JSON in UTF-8, or other bytes as secret_base64.") from None
        return json.loads(text, object_pairs_hook=_without_repeats)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = {}
    for name, value in pairs:
        if name in fields:
            raise Refused("This field is given twice.", field=name)
        fields[name] = value
    return fields


def refuse_unknown_input(endpoint: Callable[..., Any]) -> Callable[..., Any]:
    """Ninja ignores what an endpoint does not declare, so a filter on a DELETE would delete everything.

    Endpoints declare their parameters in one argument, `query`.
    """

    @wraps(endpoint)
    @sensitive_variables()
    def checked(request: HttpRequest, **arguments: Any) -> Any:
        known = list(type(arguments["query"]).model_fields) if "query" in arguments else []
        for name, values in request.GET.lists():
            if name not in known:
                raise Refused(f"Unknown parameter. This call takes {', '.join(known) or 'none'}.", field=name)
            if len(values) > 1:
                raise Refused("This parameter is given twice.", field=name)
        # Some clients send an empty object with every call.
        if request.method == "DELETE" and request.body.strip() not in (b"", b"{}"):
            raise Refused("This call takes no body.")
        return endpoint(request, **arguments)

    return checked
