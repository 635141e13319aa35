import base64
import time
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.views.decorators.debug import sensitive_variables
from ninja import Query, Router, Status

from stegoweb.catalog.models import LanguageModel
from stegoweb.catalog.services import offered_models
from stegoweb.history import listing
from stegoweb.history.records import record
from stegoweb.jobs import services, status
from stegoweb.jobs.models import Job, JobQuerySet
from stegoweb.jobs.owners import Owner

from . import schemas

POLL_SECONDS = 0.1
STARTED = {200: schemas.Job, 202: schemas.Job, 400: schemas.Error, 429: schemas.Error}
FOUND = {200: schemas.Job, 404: schemas.Error}

router = Router()


class Request(HttpRequest):
    auth: Owner


def _own(request: Request) -> JobQuerySet:
    return listing.everything(request.auth)


def _await(request: Request, job_id: UUID, seconds: float = 0) -> Job:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and _own(request).open().filter(pk=job_id).exists():
        connection.close()  # Back to the pool, which those who wait would otherwise drain.
        time.sleep(POLL_SECONDS)
    return get_object_or_404(_own(request), pk=job_id)


@sensitive_variables()
def _shown(job: Job) -> dict[str, Any]:
    snapshot, secret = status.snapshot(job), status.revealed_secret(job)
    return record(job) | {
        "error": snapshot["error"],
        "stage": snapshot["stage"],
        "fraction": snapshot["fraction"] if job.is_open else 1.0,
        "secret": secret if isinstance(secret, str) else None,
        "secret_base64": base64.b64encode(secret).decode() if isinstance(secret, bytes) else None,
    }


def _started(request: Request, job: Job, query: schemas.Wait) -> Status:
    job = _await(request, job.id, query.wait)
    return Status(202 if job.is_open else 200, _shown(job))


@router.post("/hide", response=STARTED, tags=["Jobs"], summary="Hide a secret")
@sensitive_variables()
def hide(request: Request, order: schemas.HideOrder, query: Query[schemas.Wait]) -> Status:
    """Starts a job. The answer is 202 while it is under way, and 200 once it has ended: see its `state`."""
    options = order.model_dump(exclude={"secret", "secret_base64"})
    return _started(request, services.hide(owner=request.auth, secret=order.either_secret(), **options), query)


@router.post("/reveal", response=STARTED, tags=["Jobs"], summary="Reveal a secret")
@sensitive_variables()
def reveal(request: Request, order: schemas.RevealOrder, query: Query[schemas.Wait]) -> Status:
    """Starts a job, as hiding does. Without `method` or `model`, every model of the site is tried."""
    return _started(request, services.reveal(owner=request.auth, **order.model_dump()), query)


@router.get("/jobs/{uuid:job_id}", response=FOUND, tags=["Jobs"], summary="Get a job's progress or result")
def get_job(request: Request, job_id: UUID, query: Query[schemas.Wait]) -> dict[str, Any]:
    return _shown(_await(request, job_id, query.wait))


@router.post("/jobs/{uuid:job_id}/cancel", response=FOUND, tags=["Jobs"], summary="Cancel a job")
def cancel_job(request: Request, job_id: UUID) -> dict[str, Any]:
    """A job that has ended stays as it is."""
    services.cancel(job=_await(request, job_id))
    return _shown(_await(request, job_id))


@router.delete("/jobs/{uuid:job_id}/secret", response=FOUND, tags=["Jobs"], summary="Wipe a revealed secret now")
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
def history(request: Request, query: Query[schemas.HistoryQuery]) -> dict[str, Any]:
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
