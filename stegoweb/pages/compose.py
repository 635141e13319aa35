"""The hide and reveal pages. A script posts their forms and gets JSON; without one they work as plain forms."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_variables
from django.views.decorators.http import require_http_methods

from stegoweb.jobs import services
from stegoweb.jobs.models import Job, Kind
from stegoweb.jobs.owners import Owner, visitor_required

from . import panels
from .forms import HideForm, JobForm, RevealForm

# In the order of the page: each method's name for people, and what one gives up for what.
METHODS = {
    "clls": ("Quick and short", "The shortest texts, made fastest. Real words, but a reader sees no sense in them."),
    "stbs": ("Text and serial", "Reads like scraps of a film review. Longer, and the receiver also needs a serial."),
    "llm": ("Believable", "Plain prose that can pass at a glance. Slower, and for secrets of up to 1,000 bytes."),
}

form_page = require_http_methods(["GET", "HEAD", "POST"])


@form_page
@visitor_required
def hide(request: HttpRequest) -> HttpResponse:
    initial = {name: request.GET.get(name) for name in ("method", "model")}
    form = HideForm(request.POST, request.FILES) if request.method == "POST" else HideForm(initial=initial)

    def context() -> dict[str, Any]:
        models = form.offer()
        method_of = {model["name"]: model["method"] for model in models}
        methods = {name: words for name, words in METHODS.items() if name in method_of.values()}
        chosen = form["method"].value() or method_of.get(form["model"].value())
        return {
            "models": models,
            "methods": methods,
            "chosen": chosen if chosen in methods else next(iter(methods), ""),
        }

    return _respond(request, form, services.hide, "pages/hide.html", context)


@form_page
@visitor_required
def reveal(request: HttpRequest) -> HttpResponse:
    form = RevealForm(request.POST, request.FILES) if request.method == "POST" else RevealForm(initial=_own(request))
    return _respond(request, form, services.reveal, "pages/reveal.html", dict)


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
        return JsonResponse(
            {"errors": {name: " ".join(map(str, each)) for name, each in form.errors.items()}}, status=status
        )
    return render(request, template, {"form": form, **context()}, status=status)
