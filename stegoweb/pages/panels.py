"""The part of a page that shows one job. The page, the poll and the websocket all get it from here."""

import json
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from stegoweb.catalog import methods
from stegoweb.jobs import findings, status
from stegoweb.jobs.models import SECRET_LIFETIME, Job, Kind, State

from .plot import plot


def news(job: Job) -> dict[str, Any]:
    """An edit has no panel of its own: its hide's page shows the outcome."""
    snapshot = status.snapshot(job)
    return snapshot if job.is_open or job.kind in (Kind.WORK, Kind.EDIT) else {**snapshot, "html": render(job)}


@sensitive_variables()
def render(job: Job) -> str:
    template, details = _panel(job)
    context = {"job": job, "url": job.get_absolute_url(), **details}
    return render_to_string(f"pages/{template}.html", context)


def blank_reveal() -> dict[str, Any]:
    """The context for a panel of secrets that a sealed page fills in by itself."""
    return {"blanks": [{}], "seconds_left": int(SECRET_LIFETIME.total_seconds())}


@sensitive_variables()
def _panel(job: Job) -> tuple[str, dict[str, Any]]:
    if job.is_open:
        return "working", {"now": status.snapshot(job), "kind": job.kind, "sealed": job.is_sealed}
    if job.state != State.SUCCEEDED:
        return "ended", {"error": status.error_message(job)}
    if job.kind == Kind.HIDE:
        return "hidden", _cover(job)
    if job.is_sealed:
        return "not_kept", {}
    return "revealed", _secrets(job)


def _cover(job: Job) -> dict[str, Any]:
    return {
        "parts": _sentences_by_part(job),
        "can_rewrite": status.can_rewrite(job),
        "plot": plot(job.figures["plot"], job.figures["winner"]),
        # The models of a method that cannot be trained are downloads, which a receiver may lack.
        "needs_model": job.figures.get("own_model") or not methods.info(job.method).trainable,
        "site_url": settings.SITE_URL,
    }


def _sentences_by_part(job: Job) -> list[list[str]]:
    """A part is its sentences, joined by spaces."""
    remaining = iter(job.sentences)
    parts = []
    for part in job.parts:
        sentences, length = [], 0
        while length < len(part):
            sentences.append(next(remaining))
            length += len(sentences[-1]) + 1
        parts.append(sentences)
    return parts


@sensitive_variables()
def _secrets(job: Job) -> dict[str, Any]:
    result = findings.of(job)
    if result is None or job.secret_expires_at is None:
        return {}
    return {
        "secrets": [_secret(found) for found in result.found],
        "unopened": result.unopened,
        "seconds_left": int((job.secret_expires_at - timezone.now()).total_seconds()),
    }


@sensitive_variables()
def _secret(found: findings.Found) -> dict[str, Any]:
    shown = asdict(found)
    if isinstance(found.secret, str):
        shown["text"] = found.secret
    else:
        shown |= {"name": found.name or "secret.bin", "size": len(found.secret), "text": ""}
        with suppress(UnicodeDecodeError):  # A file is shown too, if it is a text.
            shown["text"] = found.secret.decode()
    # HTML cannot carry a NUL or a lone carriage return, so scripts take the text from JSON.
    return shown | {"exact": json.dumps(shown["text"])}
