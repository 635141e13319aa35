"""A job's own page, and what can be done from it. Anyone but its owner gets a 404."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.debug import sensitive_variables
from django.views.decorators.http import require_POST, require_safe

from stegoweb.jobs import reserve, services
from stegoweb.jobs.models import Job, Kind
from stegoweb.jobs.owners import Owner, may_visit, visitor_required
from stegoweb.jobs.status import revealed_secret

from . import panels
from .compose import by_script


def _find(request: HttpRequest, job_id: UUID) -> Job:
    if not may_visit(request.user):
        raise Http404
    return get_object_or_404(Job.objects.visible_to(Owner.of(request)).defer("sealed_input"), pk=job_id)


@require_safe
@visitor_required
@sensitive_variables()
def page(request: HttpRequest, job_id: UUID) -> HttpResponse:
    job = _find(request, job_id)
    if job.kind == Kind.WORK:
        return redirect("admin:training_run", job.id)
    return render(request, "pages/job.html", {"job": job, "panel": panels.render(job)})


@require_safe
def status(request: HttpRequest, job_id: UUID) -> HttpResponse:
    return JsonResponse(panels.news(_find(request, job_id)))


@require_POST
@reserve.may_draw
@sensitive_variables()
def cancel(request: HttpRequest, job_id: UUID) -> HttpResponse:
    job = _find(request, job_id)
    services.cancel(job=job)
    return _outcome(request, _find(request, job_id))  # It may have ended by itself just before.


@require_POST
@reserve.may_draw  # On a full disk, even reading the session can fail.
def wipe(request: HttpRequest, job_id: UUID) -> HttpResponse:
    job = _find(request, job_id)
    services.wipe_secret(job=job)
    return _outcome(request, job)


def _outcome(request: HttpRequest, job: Job) -> HttpResponse:
    return JsonResponse(panels.news(job)) if by_script(request) else redirect(job)


@require_safe
@sensitive_variables()
def download(request: HttpRequest, job_id: UUID) -> HttpResponse:
    """Always an attachment of a type that no browser runs, whatever the secret looks like."""
    job = _find(request, job_id)
    content = job.cover or revealed_secret(job)
    if not content:
        raise Http404
    if isinstance(content, bytes):
        name, kind = "secret.bin", "application/octet-stream"
    else:
        # A cover's name should give nothing away either.
        name, kind = "note.txt" if job.cover else "secret.txt", "text/plain; charset=utf-8"
    return HttpResponse(content, kind, headers={"Content-Disposition": content_disposition_header(True, name)})
