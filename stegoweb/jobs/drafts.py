"""A finished hide's cover, and the encrypted draft from which it can be rewritten for a while."""

from datetime import timedelta
from typing import Any

from django.db.models import Case, F, When
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

import stego

from .models import SECRET_LIFETIME, Job, State
from .sealing import seal, unless_wiped

# From the hide or its last rewrite. A draft holds the payload, the topic and the message replied to.
LIFETIME = timedelta(hours=1)


def cover_columns(hidden: stego.Hidden, figures: dict[str, Any]) -> dict[str, Any]:
    """`figures` are those that rewriting leaves as they were."""
    measured = {
        "characters": len(hidden.text),
        "embedding_rate": hidden.embedding_rate,
        "perplexity": hidden.perplexity,
        "seconds": hidden.seconds,
        "candidates": len(hidden.candidates),
        "plot": [[each.characters, round(each.perplexity, 1), each.shortlisted] for each in hidden.candidates],
        "winner": hidden.winner,
    }
    return {
        "cover": hidden.text,
        "serial": hidden.serial or "",
        "sentences": list(hidden.sentences),
        "parts": list(hidden.parts),
        "model_id": hidden.model,
        "figures": figures | measured,
    }


@sensitive_variables()
def draft_columns(hidden: stego.Hidden) -> dict[str, Any]:
    return {"sealed_draft": seal(hidden.as_dict()), "secret_expires_at": timezone.now() + LIFETIME}


@sensitive_variables()
def load(hide: Job, revision: int) -> stego.Hidden:
    """Refuses whoever is looking at another revision, since their index would mean another sentence."""
    if hide.state != State.SUCCEEDED:
        raise stego.InputError("This job has no cover to rewrite.", code="no_draft")
    if revision != hide.revision:
        raise _changed()
    values = unless_wiped(hide, hide.sealed_draft)
    if values is None:
        raise stego.InputError("This cover can no longer be rewritten. Hide the secret again.", code="no_draft")
    return stego.Hidden.from_dict(values)


@sensitive_variables()
def replace(hide: Job, rewritten: stego.Hidden) -> None:
    """Puts the new cover in the old one's place. Of two rewrites of one revision, the second is refused."""
    unchanged = Job.objects.filter(pk=hide.pk, revision=hide.revision, sealed_draft__isnull=False)
    expiry = Case(When(brief=True, then=timezone.now() + SECRET_LIFETIME), default=F("expires_at"))
    columns = cover_columns(rewritten, hide.figures) | draft_columns(rewritten)
    if not unchanged.update(revision=hide.revision + 1, expires_at=expiry, **columns):
        raise _changed()


def _changed() -> stego.StegoError:
    message = "This cover was changed elsewhere, perhaps in another tab. Load it again, then rewrite it."
    return stego.InputError(message, field="revision", code="cover_changed")
