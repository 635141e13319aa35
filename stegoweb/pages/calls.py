"""The JSON calls behind static/site/calls.js. None of them has a field for a secret or a key."""

import base64
import json
from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.debug import sensitive_variables
from django.views.decorators.http import require_POST, require_safe

from stegoweb.jobs import services, status, waiting
from stegoweb.jobs.models import Job
from stegoweb.jobs.owners import Owner, may_visit
from stegoweb.jobs.questions import LARGEST_SIZE
from stegoweb.jobs.services import Refused

from .forms import ExactField

# The answer to a verdict waits this long for the next question, which spares a page without a
# websocket the pause between its polls.
NEXT_QUESTION_SECONDS = 1


class StartForm(forms.Form):
    method = ExactField()
    model = ExactField()
    topic = ExactField()
    label = ExactField()
    forget = forms.BooleanField(required=False)
    keep_for_a_day = forms.BooleanField(required=False)

    def clean(self) -> dict[str, Any]:
        """As the services take them."""
        given = {name: value for name, value in self.cleaned_data.items() if value not in ("", None)}
        given["keep"] = not given.pop("forget", False)
        return given


class WriteForm(StartForm):
    payload = ExactField()
    pool = ExactField()
    opening = ExactField()
    reply_to = ExactField()
    optimal = forms.BooleanField(required=False)
    candidates = forms.IntegerField(required=False)
    bits = forms.IntegerField(required=False)
    part_length = forms.IntegerField(required=False)

    def clean_payload(self) -> bytes:
        try:
            return base64.b64decode(self.cleaned_data["payload"], validate=True)
        except ValueError:
            raise forms.ValidationError("The payload is not Base64.") from None


class FindForm(StartForm):
    text = ExactField()
    serial = ExactField()


class PlaceForm(forms.Form):
    revision = forms.IntegerField()
    index = forms.IntegerField()


class RewriteForm(PlaceForm):
    sentence = ExactField()

    def clean_sentence(self) -> str | None:
        """None leaves the choice to the model. An empty sentence is a mistake, and the library says so."""
        return None if self.data.get("sentence") is None else self.cleaned_data["sentence"]


class VerdictForm(forms.Form):
    question = forms.CharField()
    size = forms.IntegerField(min_value=0, max_value=LARGEST_SIZE)
    opened = forms.BooleanField(required=False)


def call(form_class: type[forms.Form]) -> Callable[[Callable[..., Job]], Callable[..., HttpResponse]]:
    """Gives a view the body's fields as keywords, and answers with its job's snapshot or with a refusal."""

    def decorate(view: Callable[..., Job]) -> Callable[..., HttpResponse]:
        @require_POST
        @wraps(view)
        @sensitive_variables()
        def respond(request: HttpRequest, **from_path: Any) -> HttpResponse:
            try:
                if not may_visit(request.user):
                    raise Refused("You were signed out. Sign in, then try again.", status=403, code="signed_out")
                job = view(request, **from_path, **_fields(request, form_class))
            except Refused as refusal:
                return JsonResponse(refusal.as_dict(), status=refusal.status)
            except Http404:
                message = "This job is no longer here. It expired or was deleted, or you were signed out."
                return JsonResponse(Refused(message, code="gone").as_dict(), status=404)
            return JsonResponse(status.snapshot(job))

        return respond

    return decorate


def _fields(request: HttpRequest, form_class: type[forms.Form]) -> dict[str, Any]:
    try:
        body = json.loads(request.body)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise Refused("Send a JSON object as the body.")
    if body.keys() - form_class.base_fields.keys():
        raise Refused(f"This call takes only {', '.join(form_class.base_fields)}.")
    form = form_class(body)
    for name, messages in form.errors.items():
        raise Refused(str(messages[0]), field=name)
    return form.cleaned_data


def _own(request: HttpRequest, job_id: UUID) -> Job:
    return get_object_or_404(Job.objects.owned_by(Owner.of(request)).defer("sealed_input"), pk=job_id)


@require_safe
@ensure_csrf_cookie
def token(request: HttpRequest) -> HttpResponse:
    """For a page that came without a form, or whose cookies have been cleared."""
    return HttpResponse(status=204)


@call(WriteForm)
def write(request: HttpRequest, **fields: Any) -> Job:
    return services.write(owner=Owner.of(request, create=True), **fields)


@call(FindForm)
def find(request: HttpRequest, text: str = "", **fields: Any) -> Job:
    return services.find(owner=Owner.of(request, create=True), text=text, **fields)


@call(VerdictForm)
def verdict(request: HttpRequest, job_id: UUID, **fields: Any) -> Job:
    services.answer(job=_own(request, job_id), **fields)
    waiting.wait(Job.objects.filter(pk=job_id), NEXT_QUESTION_SECONDS)
    return _own(request, job_id)


@call(PlaceForm)
def alternatives(request: HttpRequest, job_id: UUID, **fields: Any) -> Job:
    return services.alternatives(owner=Owner.of(request), hide=_own(request, job_id), **fields)


@call(RewriteForm)
def rewrite(request: HttpRequest, job_id: UUID, **fields: Any) -> Job:
    return services.rewrite(owner=Owner.of(request), hide=_own(request, job_id), **fields)
