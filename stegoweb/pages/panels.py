"""The part of a page that shows one job. The page, the poll and the websocket all get it from here."""

import json
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from stegoweb.jobs import status
from stegoweb.jobs.models import Job, Kind, State

from .plot import plot


def news(job: Job) -> dict[str, Any]:
    snapshot = status.snapshot(job)
    return snapshot if job.is_open or job.kind == Kind.WORK else {**snapshot, "html": render(job)}


@sensitive_variables()
def render(job: Job) -> str:
    context: dict[str, Any] = {"job": job, "url": job.get_absolute_url()}
    if job.is_open:
        return render_to_string("pages/working.html", {**context, "now": status.snapshot(job)})
    if job.state != State.SUCCEEDED:
        return render_to_string("pages/ended.html", {**context, "error": status.error_message(job)})
    if job.kind == Kind.HIDE:
        chart = plot(job.figures["plot"], job.figures["winner"])
        return render_to_string("pages/hidden.html", {**context, "plot": chart, "site_url": settings.SITE_URL})
    return render_to_string("pages/revealed.html", {**context, **_secret(job)})


def _secret(job: Job) -> dict[str, Any]:
    secret = status.revealed_secret(job)
    if secret is None or job.secret_expires_at is None:
        return {}
    left = {"seconds_left": int((job.secret_expires_at - timezone.now()).total_seconds())}
    if isinstance(secret, bytes):
        return {**left, "file_size": len(secret)}
    # HTML cannot carry a NUL or a lone carriage return, so scripts take the secret from JSON.
    return {**left, "secret": secret, "exact": json.dumps(secret)}
