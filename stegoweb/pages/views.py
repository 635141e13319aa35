"""A job's own page, and what can be done from it. Anyone but its owner gets a 404."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.debug import sensitive_variables
from django.views.decorators.http import require_POST, require_safe

from stegoweb.accounts import audit
from stegoweb.jobs import findings, reserve, services
from stegoweb.jobs.models import Job, Kind
from stegoweb.jobs.owners import Owner, may_visit, visitor_required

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
    if job.kind == Kind.EDIT:
        return redirect("job", job.hide_id)
    return render(request, "pages/job.html", {"job": job, "panel": panels.render(job)})


@require_safe
def status(request: HttpRequest, job_id: UUID) -> HttpResponse:
    return JsonResponse(panels.news(_find(request, job_id)))


@require_POST
@reserve.may_draw
@sensitive_variables()
def cancel(request: HttpRequest, job_id: UUID) -> HttpResponse:
    job = _find(request, job_id)
    audit.cancelling(request.user, job)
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
def download(request: HttpRequest, job_id: UUID, number: int | None = None) -> HttpResponse:
    """The cover or the one secret, or else the secret of this number, counted from 1 in the order of the paste."""
    job = _find(request, job_id)
    if job.cover and number is None:
        return _attachment(job.cover, "note.txt")  # A cover's name should give nothing away either.
    result = None if job.is_sealed else findings.of(job)
    if result is None:
        raise Http404
    found = result.meant if number is None else dict(enumerate(result.found, 1)).get(number)
    if found is None:
        raise Http404
    stem = f"secret-{number}" if number and len(result.found) > 1 else "secret"
    suffix = "bin" if isinstance(found.secret, bytes) else "txt"
    return _attachment(found.secret, _safe_name(found.name or "") or f"{stem}.{suffix}")


def _safe_name(name: str) -> str:
    """The sender chose it. It must not name a folder or a hidden file, or disguise its ending with unseen marks."""
    plain = "".join(each if each.isprintable() and each not in '/\\:*?"<>|' else "_" for each in name)
    return plain.strip(". ")


def _attachment(content: str | bytes, name: str) -> HttpResponse:
    """Always of a type that no browser runs, whatever the content or its name looks like."""
    kind = "application/octet-stream"
    if isinstance(content, str):
        content, kind = content.encode("utf-8", "surrogatepass"), "text/plain; charset=utf-8"
    return HttpResponse(content, kind, headers={"Content-Disposition": content_disposition_header(True, name)})
