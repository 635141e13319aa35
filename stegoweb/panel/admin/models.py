from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.decorators import method_decorator
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

import stego
from stegoweb.accounts.views import SignedInRequest, posted
from stegoweb.catalog import files, registry
from stegoweb.catalog.models import LanguageModel
from stegoweb.jobs import downloads
from stegoweb.jobs.models import Job
from stegoweb.panel import views
from stegoweb.panel.forms import ImportForm, megabytes

from .base import Listing, badge
from .pools import with_counts

CHANGES = {
    "enable": (registry.enable, "{} is on the hide form."),
    "default": (registry.make_default, "{} is now the default of its method."),
    "retire": (registry.retire, "{} is retired. Its texts still reveal."),
}


def _to_page(entry: LanguageModel) -> HttpResponse:
    return redirect("admin:catalog_languagemodel_change", entry.pk)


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
            raise Http404
        figures = {"size": self.file_size(entry), "held_out": self.held_out(entry), "detected": self.detected(entry)}
        pools = with_counts(entry.pools.all())
        return views.page(request, "model", entry.name, entry=entry, status=self.status(entry), pools=pools, **figures)

    def import_view(self, request: HttpRequest) -> HttpResponse:
        form = ImportForm(posted(request), request.FILES or None)
        if form.is_valid() and (entry := form.save()):
            messages.success(request, f"{entry} is imported. Its texts now reveal here.")
            return _to_page(entry)
        lede = "The file is checked before it is kept. It holds only numbers and words, and nothing in it is run."
        return views.form_page(request, form, "Import a model", lede, "Import")

    def export_view(self, request: HttpRequest, pk: int) -> HttpResponseBase:
        file = get_object_or_404(LanguageModel, pk=pk).file
        if file is None:
            raise Http404
        headers = {"Content-Disposition": content_disposition_header(True, file.name), "Content-Length": file.size}
        return StreamingHttpResponse(files.download(file), content_type="application/octet-stream", headers=headers)

    @method_decorator(require_POST)
    def act(self, request: SignedInRequest, pk: int, action: str) -> HttpResponse:
        entry = get_object_or_404(LanguageModel, pk=pk)
        if action == "install" and entry.source == LanguageModel.Source.PRETRAINED:
            return redirect("admin:training_run", downloads.queue(entry).id)
        if action == "delete":
            return self._delete(request, entry)
        if action not in CHANGES:
            raise Http404
        change, message = CHANGES[action]
        change(entry)
        messages.success(request, message.format(entry))
        return _to_page(entry)

    def _delete(self, request: HttpRequest, entry: LanguageModel) -> HttpResponse:
        try:
            with transaction.atomic():
                if Job.objects.open().filter(model_name=entry.name).exists():
                    raise stego.InputError(f"A job is using “{entry}” just now. Retire it instead.")
                registry.delete(entry)
        except stego.InputError as error:
            messages.error(request, str(error))
            return _to_page(entry)
        messages.success(request, f"{entry} is deleted.")
        return redirect("admin:catalog_languagemodel_changelist")
