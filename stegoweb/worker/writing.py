"""The work of hides, sealed or not, and of edits to their covers."""

from functools import partial
from typing import Any

from django.utils import timezone

import stego
from stego import sealed
from stegoweb.catalog import services as catalog
from stegoweb.catalog.models import Pool
from stegoweb.jobs import drafts
from stegoweb.jobs.models import SECRET_LIFETIME, Job
from stegoweb.jobs.sealing import seal

from .assignment import Assignment, Result, Superseded, release_connection


def hide(
    assignment: Assignment,
    *,
    pool_id: int | None,
    payload: bytes | None = None,
    secret: str | bytes = "",
    secret_name: str | None = None,
    passphrase: str = "",
    **options: Any,
) -> Result:
    entry, _ = catalog.choose(model=assignment.job.model_name)
    pool = None if pool_id is None else _offered_pool(pool_id)
    figures = {"optimal": options["optimal"], "topic": bool(options["topic"]), "own_model": entry.file_id is not None}
    options |= {
        "model": catalog.load(entry, assignment.progress),
        "pool": None if options["opening"] else catalog.pool_mapping(pool),
        "device": assignment.device,
        "progress": assignment.progress,
    }
    release_connection()
    if payload is not None:
        hidden = sealed.write(payload, **options)
        figures["payload_bytes"] = len(payload)
    else:
        data = secret.encode("utf-8", "surrogatepass") if isinstance(secret, str) else secret
        hidden = stego.hide(stego.NamedFile(data, secret_name) if secret_name else secret, passphrase, **options)
        figures["secret_bytes"] = len(data)
    catalog.count_use(entry, pool, hidden.start)
    return Result(drafts.cover_columns(hidden, figures) | drafts.draft_columns(hidden))


def _offered_pool(pool_id: int) -> Pool:
    pool = catalog.offered_pools().filter(pk=pool_id).first()
    if pool is None:
        raise stego.InputError("That pool was withdrawn while the job waited. Choose another.", field="pool")
    return pool


def edit(assignment: Assignment, *, action: str, revision: int, index: int, sentence: str | None = None) -> Result:
    original = Job.objects.filter(edits=assignment.job).first()
    if original is None:
        raise Superseded
    hidden = drafts.load(original, revision)
    entry, _ = catalog.choose(model=original.model_name)
    options: dict[str, Any] = {
        "model": catalog.load(entry, assignment.progress),
        "device": assignment.device,
        "progress": assignment.progress,
    }
    release_connection()
    if action == "alternatives":
        offered = seal(stego.alternatives(hidden, index, **options))
        expiry = timezone.now() + SECRET_LIFETIME
        return Result({"sealed_secret": offered, "secret_expires_at": expiry, "revision": revision})
    rewritten = stego.rewrite(hidden, index, sentence, **options)
    # The edit's own row has the cover too, so its caller gets this revision whatever happens next.
    columns = drafts.cover_columns(rewritten, original.figures) | {"revision": revision + 1}
    return Result(columns, commit=partial(drafts.replace, original, rewritten))
