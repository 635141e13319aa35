"""The hide and reveal pages.

By default their scripts seal and open the secret, and nothing is posted here but a file to read.
With `?unsealed`, the forms are posted whole: by a script, which gets JSON, or as plain forms.
"""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_variables
from django.views.decorators.http import require_http_methods

from stegoweb.jobs import services
from stegoweb.jobs.models import Job, Kind
from stegoweb.jobs.owners import Owner, hider_required, visitor_required

from . import offers, panels
from .forms import HideForm, JobForm, RevealForm

form_page = require_http_methods(["GET", "HEAD", "POST"])


@form_page
@hider_required
def hide(request: HttpRequest) -> HttpResponse:
    initial = {name: request.GET.get(name) for name in ("method", "model")}
    form = HideForm(request.POST, request.FILES) if request.method == "POST" else HideForm(initial=initial)

    def context() -> dict[str, Any]:
        models = offers.models()
        methods = offers.methods(models)
        form.list_choices(models)
        chosen = offers.chosen_method(models, form["method"].value(), form["model"].value())
        return {"models": models, "methods": methods, "chosen": chosen}

    return _respond(request, form, services.hide, "pages/hide.html", context)


@form_page
@visitor_required
def reveal(request: HttpRequest) -> HttpResponse:
    form = RevealForm(request.POST, request.FILES) if request.method == "POST" else RevealForm(initial=_own(request))
    if "read_file" in request.POST:
        return _text_of_file(form)
    return _respond(request, form, services.reveal, "pages/reveal.html", panels.blank_reveal)


def _text_of_file(form: RevealForm) -> HttpResponse:
    """A file holds only the cover, so the server may read it for a page that keeps the key."""
    if form.is_valid():
        return JsonResponse({"text": form.cleaned_data["file"] or ""})
    return _refusal(form, 400)


def by_script(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def _own(request: HttpRequest) -> dict[str, str]:
    """`?job=` fills in the form from a hide of one's own."""
    if "job" not in request.GET:
        return {}
    try:
        job = get_object_or_404(Job.objects.owned_by(Owner.of(request)), pk=request.GET["job"], kind=Kind.HIDE)
    except ValidationError:
        raise Http404 from None
    return {"text": job.cover, "serial": job.serial}


@sensitive_variables()
def _respond(
    request: HttpRequest,
    form: JobForm,
    service: Callable[..., Job],
    template: str,
    context: Callable[[], dict[str, Any]],
) -> HttpResponse:
    status = 400 if form.is_bound else 200
    if form.is_valid():
        try:
            job = service(owner=Owner.of(request, create=True), **form.arguments())
        except services.Refused as refusal:
            form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
            status = refusal.status
        else:
            if by_script(request):
                return JsonResponse({"url": job.get_absolute_url(), "html": panels.render(job)}, status=201)
            return redirect(job)
    if by_script(request):
        return _refusal(form, status)
    sealed = not form.is_bound and "unsealed" not in request.GET
    if sealed:
        form.withhold_private_fields()
    return render(request, template, {"form": form, "sealed": sealed, **context()}, status=status)


def _refusal(form: JobForm, status: int) -> HttpResponse:
    errors = {name: " ".join(map(str, messages)) for name, messages in form.errors.items()}
    return JsonResponse({"errors": errors}, status=status)
