from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, reverse
from django.utils.decorators import method_decorator
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

import stego
from stegoweb.accounts import audit
from stegoweb.accounts.views import posted
from stegoweb.catalog import defaults, registry, services
from stegoweb.catalog.downloads import is_here
from stegoweb.catalog.exports import Export
from stegoweb.catalog.models import LanguageModel
from stegoweb.jobs import downloads
from stegoweb.jobs.models import Job
from stegoweb.panel import views
from stegoweb.panel.forms import ImportForm, megabytes

from .base import Listing, badge
from .pools import with_counts

CHANGES = {
    "enable": (registry.enable, "Enabled", "{} is on the hide form."),
    "disable": (registry.disable, "Disabled", "{} is off the hide form. Its texts still reveal."),
    "default": (defaults.choose, "Made the default", "{} is the default of its method until an admin changes that."),
    "release": (
        defaults.release,
        "Let the site choose the default",
        "The site now chooses the default of this method.",
    ),
}


def _page_url(entry: LanguageModel) -> str:
    return reverse("admin:catalog_languagemodel_change", args=[entry.pk])


def _to_page(entry: LanguageModel) -> HttpResponse:
    return redirect(_page_url(entry))


def _is_gone(request: HttpRequest) -> HttpResponse:
    messages.warning(request, "That model has been deleted.")
    return redirect("admin:catalog_languagemodel_changelist")


def _standing(entry: LanguageModel) -> Any:
    return LanguageModel.objects.filter(pk=entry.pk).values("state", "is_default", "chosen_by_admin").first()


def _why_kept(entry: LanguageModel) -> str | None:
    if reason := registry.why_kept(entry):
        return reason
    return "A job is using it just now." if Job.objects.open().filter(model_name=entry.name).exists() else None


def _warning_if_last(entry: LanguageModel) -> str | None:
    """What people lose with this model, if no other can take its place."""
    others = services.offered_models().exclude(pk=entry.pk)
    if entry.state != LanguageModel.State.ENABLED or others.filter(method=entry.method).exists():
        return None
    if others.exists():
        method = entry.get_method_display()
        return f"It is the last enabled {method} model. Nobody will be able to hide with that method."
    return "It is the last enabled model on this site. Nobody will be able to hide anything."


@admin.register(LanguageModel)
class ModelListing(Listing):
    allows = ()
    lede = "The hide form offers those that are enabled. All of them reveal."
    ordering = ["method", "-is_default", "pk"]
    change_list_template = "panel/models.html"
    list_display = ["name", "method", "status", "source", "file_size", "held_out", "detected", "uses"]

    @admin.display(description="State", ordering="state")
    def status(self, entry: LanguageModel) -> str:
        return badge(entry.state) + badge("default") if entry.is_default else badge(entry.state)

    @admin.display(description="Size", ordering="size")
    def file_size(self, entry: LanguageModel) -> str:
        return megabytes(entry.size) + ("" if entry.installed else " to fetch")

    @admin.display(description="Held-out bits")
    def held_out(self, entry: LanguageModel) -> str | None:
        return f"{entry.about['held_out_bits']:.2f}" if "held_out_bits" in entry.about else None

    @admin.display(description="Detected")
    def detected(self, entry: LanguageModel) -> str | None:
        return f"{entry.about['detection']:.0%}" if "detection" in entry.about else None

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("import/", self.import_view, "import_model"),
            self.route("<int:pk>/export/", self.export_view, "export_model"),
            self.route("<int:pk>/do/<slug:action>/", self.act, "act_on_model"),
            *super().get_urls(),
        ]

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        entry = self.get_object(request, object_id)
        if entry is None:
            return _is_gone(request)
        return views.page(
            request,
            "model",
            entry.name,
            entry=entry,
            status=self.status(entry),
            size=self.file_size(entry),
            held_out=self.held_out(entry),
            detected=self.detected(entry),
            pools=with_counts(entry.pools.all()),
            why_kept=_why_kept(entry),
            missing=not (entry.installed and is_here(entry)),
        )

    def import_view(self, request: HttpRequest) -> HttpResponse:
        form = ImportForm(posted(request), request.FILES or None)
        if form.is_valid() and (entry := form.save()):
            audit.model(request.user, entry, "Imported")
            messages.success(request, f"{entry} is imported. Its texts now reveal here.")
            return _to_page(entry)
        lede = "The file is checked before it is kept. It holds only numbers and words, and nothing in it is run."
        return views.form_page(request, form, "Import a model", lede, "Import")

    def export_view(self, request: HttpRequest, pk: int) -> HttpResponseBase:
        entry = get_object_or_404(LanguageModel, pk=pk, file__isnull=False)
        try:
            export = Export(entry)
        except stego.StegoError as error:
            messages.error(request, str(error))
            return _to_page(entry)
        audit.model(request.user, entry, "Exported")
        disposition = content_disposition_header(True, f"{entry.name}.safetensors")
        headers = {"Content-Disposition": disposition, "Content-Length": export.size}
        return StreamingHttpResponse(export.chunks(), content_type="application/octet-stream", headers=headers)

    @method_decorator(require_POST)
    def act(self, request: HttpRequest, pk: int, action: str) -> HttpResponse:
        entry = self.get_object(request, str(pk))
        if entry is None:
            return _is_gone(request)
        if action == "install" and entry.source == LanguageModel.Source.PRETRAINED:
            job = downloads.queue(entry)
            audit.model(request.user, entry, "Started installing", job_id=job.id)
            return redirect("admin:training_run", job.id)
        if action == "delete":
            return self._delete(request, entry)
        if action not in CHANGES:
            raise Http404
        if action == "disable" and (warning := _warning_if_last(entry)) and not views.confirmed(request):
            return views.confirmation(request, f"Disable {entry}?", warning, "Disable", back=_page_url(entry))
        change, logged, message = CHANGES[action]
        before = _standing(entry)
        change(entry)
        if _standing(entry) != before:
            audit.model(request.user, entry, logged)
        messages.success(request, message.format(entry))
        return _to_page(entry)

    @transaction.atomic
    def _delete(self, request: HttpRequest, entry: LanguageModel) -> HttpResponse:
        try:
            if reason := _why_kept(entry):
                raise stego.InputError(f"“{entry}” cannot be deleted. {reason}")
            if not views.confirmed(request):
                warning = f"Its file and its pools go for good. {_warning_if_last(entry) or ''}"
                return views.confirmation(request, f"Delete {entry}?", warning, "Delete", back=_page_url(entry))
            registry.delete(entry)
        except stego.InputError as error:
            messages.error(request, str(error))
            return _to_page(entry)
        audit.model(request.user, entry, "Deleted")
        messages.success(request, f"{entry} is deleted.")
        return redirect("admin:catalog_languagemodel_changelist")
