"""How a failure is stored. A message that may quote what was typed is as private as a secret."""

from typing import Any

from django.utils import timezone

import stego

from .models import SECRET_LIFETIME, Job, Kind
from .sealing import seal

# The fields that take free text, as the forms name them.
TYPED_FIELDS = {
    "text": "the cover text",
    "passphrase": "the passphrase",
    "serial": "the serial number",
    "topic": "the topic",
    "secret": "the secret",
    "opening": "the opening words",
    "reply_to": "the message to reply to",
    "sentence": "the sentence",
}
OUTCOMES: dict[str, str] = {
    Kind.HIDE: "The secret was not hidden.",
    Kind.REVEAL: "No secret came out.",
    Kind.EDIT: "The cover was not rewritten.",
}
# The site writes these messages itself, without looking at the job's input.
SITE_CODES = {"internal_error", "key_changed", "no_answer", "slow_answers", "time_limit", "worker_lost"}


def describe(error: stego.StegoError) -> str:
    """The library's message, and the words of the paste at which it stopped matching."""
    near = error.near if isinstance(error, stego.RevealError) else None
    message = f"{error} Look near “{near}”." if near else str(error)
    return message.replace("\0", "")


def columns(job: Job, code: str, message: str, field: str) -> dict[str, Any]:
    """The values that record this failure in the job's row."""
    plain = {"error_code": code, "error_field": field, "error": message}
    if not _may_quote(job, code, field):
        return plain
    return plain | {
        "error": _summary(job, field),
        "sealed_error": seal(message),
        "secret_expires_at": timezone.now() + SECRET_LIFETIME,
    }


def _may_quote(job: Job, code: str, field: str) -> bool:
    if job.kind == Kind.REVEAL:
        return code not in SITE_CODES
    return job.kind != Kind.WORK and field in TYPED_FIELDS


def _summary(job: Job, field: str) -> str:
    """What the history says, and the job's page once the full message has been wiped."""
    outcome = OUTCOMES[job.kind]
    return f"{outcome} Check {TYPED_FIELDS[field]}." if field in TYPED_FIELDS else outcome
