"""In a sealed reveal the key stays with the job's owner. The worker asks about payloads, and the owner answers.

Question and verdict both pass through the job's row, so they need nothing but the database.
"""

import base64
import secrets
from typing import Any

from cryptography.fernet import InvalidToken
from django.views.decorators.debug import sensitive_variables

from .models import Job, State
from .sealing import seal, unseal

LARGEST_SIZE = 2**31 - 1  # that a verdict can be stored with. The library judges it further.
# The columns of a job that asks nothing.
NO_QUESTION = {"question_id": "", "sealed_question": None, "verdict": None}


@sensitive_variables()
def columns(payload: bytes) -> dict[str, Any]:
    """The id is random, so a late answer cannot be taken for another question's, even in another attempt."""
    return {"question_id": secrets.token_hex(8), "sealed_question": seal(payload), "verdict": None}


@sensitive_variables()
def pending(job: Job) -> dict[str, str] | None:
    if job.state != State.RUNNING or job.sealed_question is None:
        return None
    try:
        payload = unseal(job.sealed_question)
    except InvalidToken:  # The site's key was replaced. The worker will give up waiting.
        return None
    return {"id": job.question_id, "payload_base64": base64.b64encode(payload).decode()}


def answer(*, job: Job, question: str, size: int, opened: bool) -> None:
    """An answer that is repeated or comes too late changes nothing."""
    if question != job.question_id:
        return
    unanswered = Job.objects.filter(pk=job.pk, question_id=question, sealed_question__isnull=False)
    unanswered.update(sealed_question=None, verdict=[size, opened])
