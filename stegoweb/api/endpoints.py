import base64
from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.views.decorators.debug import sensitive_variables
from ninja import Query, Router, Status

from stegoweb.catalog.models import LanguageModel
from stegoweb.catalog.services import offered_models
from stegoweb.history import listing
from stegoweb.history.records import record
from stegoweb.jobs import findings, services, status, waiting
from stegoweb.jobs.models import Job, JobQuerySet
from stegoweb.jobs.owners import Owner

from . import orders, schemas

FROM_SNAPSHOT = ("error", "stage", "sentences", "parts", "revision", "alternatives", "question", "found", "unopened")
STARTED = {200: schemas.Job, 202: schemas.Job, 400: schemas.Error, 429: schemas.Error}
FOUND = {200: schemas.Job, 404: schemas.Error}
EDITED = {**STARTED, 404: schemas.Error, 409: schemas.Error}

router = Router()


class Request(HttpRequest):
    auth: Owner


def _own(request: Request) -> JobQuerySet:
    return listing.everything(request.auth)


def _await(request: Request, job_id: UUID, seconds: float = 0) -> Job:
    waiting.wait(_own(request).filter(pk=job_id), seconds)
    return get_object_or_404(_own(request), pk=job_id)


@sensitive_variables()
def _shown(job: Job) -> dict[str, Any]:
    """The record, and over it the snapshot's fields as the page gets them, with the error in full."""
    snapshot = status.snapshot(job)
    shown = record(job) | {name: snapshot[name] for name in FROM_SNAPSHOT}
    shown["fraction"] = snapshot["fraction"] if job.is_open else 1.0
    result = None if job.is_sealed else findings.of(job)
    if result is None:
        return shown | _secret(None) | {"secrets": None}
    secrets = [asdict(each) | _secret(each) for each in result.found]
    return shown | _secret(result.meant) | {"secrets": secrets, "unopened": result.unopened}


@sensitive_variables()
def _secret(found: findings.Found | None) -> dict[str, str | None]:
    secret = found.secret if found else None
    return {
        "secret": secret if isinstance(secret, str) else None,
        "secret_base64": base64.b64encode(secret).decode() if isinstance(secret, bytes) else None,
        "file_name": found.name if found else None,
    }


def _started(request: Request, job: Job, query: orders.Wait) -> Status:
    job = _await(request, job.id, query.wait)
    return Status(202 if job.is_open else 200, _shown(job))


@router.post("/hide", response=STARTED, tags=["Jobs"], summary="Hide a secret")
@sensitive_variables()
def hide(request: Request, order: orders.HideOrder, query: Query[orders.Wait]) -> Status:
    """Starts a job. The answer is 202 while it is under way, and 200 once it has ended: see its `state`."""
    options = order.model_dump(exclude={"secret", "secret_base64", "file_name"})
    return _started(request, services.hide(owner=request.auth, secret=order.either_secret(), **options), query)


@router.post("/reveal", response=STARTED, tags=["Jobs"], summary="Reveal the secrets in a text")
@sensitive_variables()
def reveal(request: Request, order: orders.RevealOrder, query: Query[orders.Wait]) -> Status:
    """Starts a job, as hiding does. Without `method` or `model`, every model of the site is tried."""
    return _started(request, services.reveal(owner=request.auth, **order.model_dump()), query)


@router.post("/sealed/write", response=STARTED, tags=["Sealed"], summary="Write a cover for a sealed secret")
@sensitive_variables()
def write(request: Request, order: orders.WriteOrder, query: Query[orders.Wait]) -> Status:
    """If the job fails with the code `no_cover`, seal the secret again and repeat the call."""
    payload = orders.decoded(order.payload_base64, "payload_base64")
    options = order.model_dump(exclude={"payload_base64"})
    return _started(request, services.write(owner=request.auth, payload=payload, **options), query)


@router.post("/sealed/find", response=STARTED, tags=["Sealed"], summary="Find the payloads in a text")
@sensitive_variables()
def find(request: Request, order: orders.FindOrder, query: Query[orders.Wait]) -> Status:
    """Answer each `question` of the job with a verdict, until the job ends."""
    return _started(request, services.find(owner=request.auth, **order.model_dump()), query)


@router.post(
    "/jobs/{uuid:job_id}/verdict",
    response={**FOUND, 202: schemas.Job, 400: schemas.Error},
    tags=["Sealed"],
    summary="Answer a job's question",
)
def verdict(request: Request, job_id: UUID, order: orders.Verdict, query: Query[orders.Wait]) -> Status:
    """A verdict that is repeated or comes too late changes nothing."""
    job = _await(request, job_id)
    services.answer(job=job, **order.model_dump())
    return _started(request, job, query)


@router.post(
    "/jobs/{uuid:job_id}/alternatives", response=EDITED, tags=["Rewriting"], summary="Get other sentences for a place"
)
def alternatives(request: Request, job_id: UUID, order: orders.Place, query: Query[orders.Wait]) -> Status:
    """Starts a job of its own, which ends with `alternatives`. The hide stays as it is."""
    job = services.alternatives(owner=request.auth, hide=_await(request, job_id), **order.model_dump())
    return _started(request, job, query)


@router.post("/jobs/{uuid:job_id}/rewrite", response=EDITED, tags=["Rewriting"], summary="Change a sentence")
@sensitive_variables()
def rewrite(request: Request, job_id: UUID, order: orders.RewriteOrder, query: Query[orders.Wait]) -> Status:
    """Starts a job of its own, which ends with the new cover. The hide then has that cover too."""
    job = services.rewrite(owner=request.auth, hide=_await(request, job_id), **order.model_dump())
    return _started(request, job, query)


@router.get("/jobs/{uuid:job_id}", response=FOUND, tags=["Jobs"], summary="Get a job's progress or result")
def get_job(request: Request, job_id: UUID, query: Query[orders.Wait]) -> dict[str, Any]:
    return _shown(_await(request, job_id, query.wait))


@router.post("/jobs/{uuid:job_id}/cancel", response=FOUND, tags=["Jobs"], summary="Cancel a job")
def cancel_job(request: Request, job_id: UUID) -> dict[str, Any]:
    """A job that has ended stays as it is."""
    services.cancel(job=_await(request, job_id))
    return _shown(_await(request, job_id))


@router.delete(
    "/jobs/{uuid:job_id}/secret", response=FOUND, tags=["Jobs"], summary="Wipe revealed secrets, or a hide's draft, now"
)
def wipe_secret(request: Request, job_id: UUID) -> dict[str, Any]:
    job = _await(request, job_id)
    services.wipe_secret(job=job)
    return _shown(job)


@router.delete(
    "/jobs/{uuid:job_id}", response={200: schemas.Deleted, 404: schemas.Error}, tags=["Jobs"], summary="Delete a job"
)
def delete_job(request: Request, job_id: UUID) -> dict[str, int]:
    return {"deleted": services.delete(jobs=_own(request).filter(pk=_await(request, job_id).pk))}


@router.get("/history", response=schemas.History, tags=["History"], summary="List your jobs, newest first")
def history(request: Request, query: Query[orders.HistoryQuery]) -> dict[str, Any]:
    jobs = listing.matching(request.auth, **query.model_dump(exclude={"before", "limit"}, exclude_none=True))
    page = listing.page(jobs, before=query.before, size=query.limit)
    return {"jobs": [record(job) for job in page.jobs], "older": page.older}


@router.delete("/history", response=schemas.Deleted, tags=["History"], summary="Delete your whole history")
def delete_history(request: Request) -> dict[str, int]:
    """Takes no filter. Jobs that are not kept go too, with any secret that they revealed."""
    return {"deleted": services.delete(jobs=_own(request))}


@router.get("/models", response=list[schemas.Model], tags=["Models"], summary="List the models to hide with")
def models(request: Request) -> QuerySet[LanguageModel]:
    return offered_models()
