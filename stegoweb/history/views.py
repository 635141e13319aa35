from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe

from stegoweb.accounts.views import SignedInRequest
from stegoweb.jobs import services
from stegoweb.jobs.owners import Owner, visitor_required

from . import listing, records
from .forms import FilterForm

# A cover can run to hundreds of kilobytes. One that is longer than this is copied from its own page.
SHOWN_CHARACTERS = 4_000


@require_safe
@visitor_required
def history(request: HttpRequest) -> HttpResponse:
    owner, form = Owner.of(request), FilterForm(request.GET)
    form.is_valid()  # A filter that makes no sense is left out.
    filters = form.cleaned_data
    before, after = filters.pop("before", None), filters.pop("after", None)
    jobs = listing.matching(owner, **filters).defer("cover", "serial")
    jobs = jobs.annotate(shown_cover=Left("cover", SHOWN_CHARACTERS), shown_serial=Left("serial", SHOWN_CHARACTERS))
    context = {
        "form": form,
        "filtered": any(filters.values()),
        "page": listing.page(jobs, before=before, after=after),
        "limit": SHOWN_CHARACTERS,
        "days": owner.user and services.days_kept(owner.user),
    }
    return render(request, "history/history.html", context)


@require_POST
@visitor_required
def delete_job(request: HttpRequest, job_id: UUID) -> HttpResponse:
    deleted = services.delete(jobs=listing.everything(Owner.of(request)).filter(pk=job_id))
    messages.success(request, "Deleted." if deleted else "That job is gone already.")
    return redirect(reverse("history", query=request.GET))


@require_POST
@visitor_required
def delete_all(request: HttpRequest) -> HttpResponse:
    count = services.delete(jobs=listing.everything(Owner.of(request)))
    messages.success(request, f"Deleted {count:,} job{pluralize(count)}.")
    return redirect("history")


@require_safe
@login_required
def export(request: SignedInRequest) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, "stegoweb-export.json")}
    return StreamingHttpResponse(records.export(request.user), content_type="application/json", headers=headers)
