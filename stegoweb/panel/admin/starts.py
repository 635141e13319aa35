from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import timezone

from stegoweb.accounts import audit
from stegoweb.catalog import services
from stegoweb.catalog.models import Pool, Start
from stegoweb.panel import stale, views
from stegoweb.panel.pool_forms import StartForm, StartFormSet

from .base import Listing
from .pools import count_strings, pool_is_gone


@admin.register(Start)
class StartListing(Listing):
    """One pool's strings, edited in place."""

    allows = ("change",)
    actions = ["enable", "disable", "remove"]
    form = StartForm
    change_list_template = "panel/starts.html"
    list_display = ["text", "enabled", "uses", "priority"]
    list_display_links = None
    list_editable = ["text", "enabled"]
    # A longer page would send more fields than Django accepts.
    list_max_show_all = 150
    search_fields = ["text"]
    ordering = ["-uses", "-pk"]

    @admin.display
    def priority(self, start: Start) -> str:
        return f"{start.priority(timezone.now()):.2f}"

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup == "pool"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        pk = request.GET.get("pool", "")[:18]
        if not pk.isdecimal():
            return redirect("admin:catalog_pool_changelist")
        if request.method != "POST":
            return self._list(request, Pool.objects.filter(pk=pk).first())
        # With the pool locked, no string appears or goes between the checks and the save.
        with transaction.atomic():
            return self._list(request, Pool.objects.select_for_update().filter(pk=pk).first())

    def _list(self, request: HttpRequest, pool: Pool | None) -> HttpResponse:
        if pool is None:
            return pool_is_gone(request)
        if "_save" in request.POST:
            self._skip_deleted_strings(request, pool)
        lede = f"A pool of the model {pool.model}. A string's priority drops with each use, and slowly recovers."
        offered = services.offered_pools().filter(pk=pool.pk).exists()
        context = {"title": pool.name, "lede": lede, "pool": pool, "offered": offered}
        response = super().changelist_view(request, context)

        # After a refusal, Django would pair the rows that were sent with those that the list has by now.
        if "_save" in request.POST and isinstance(response, TemplateResponse) and response.context_data:
            listing = response.context_data["cl"]
            listing.result_list = [form.instance for form in listing.formset]
        return response

    def _skip_deleted_strings(self, request: HttpRequest, pool: Pool) -> None:
        existing = {str(pk) for pk in pool.starts.values_list("pk", flat=True)}
        kept = stale.drop_deleted_rows(request.POST, existing)
        lost = set(stale.typed_in(request.POST, "text")) - set(stale.typed_in(kept, "text"))
        for text in sorted(lost):
            messages.warning(request, f"“{text}” was not saved: the string that it replaced has been deleted.")
        request.POST = kept  # type: ignore[assignment]

    def change_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:catalog_pool_changelist")

    def get_changelist_form(self, request: HttpRequest, **kwargs: Any) -> Any:
        return super().get_changelist_form(request, form=StartForm, **kwargs)

    def get_changelist_formset(self, request: HttpRequest, **kwargs: Any) -> Any:
        return super().get_changelist_formset(request, formset=StartFormSet, **kwargs)

    def save_model(self, request: HttpRequest, obj: Start, form: Any, change: bool) -> None:
        # Never the counts, which a job may have raised since the row was read.
        obj.save(update_fields=form.edited())
        wording = {"text": "Edited", "enabled": "Enabled" if obj.enabled else "Disabled"}
        for name in form.edited():
            audit.pool(request.user, obj.pool, f"{wording[name]} a string")

    @admin.action(description="Enable")
    def enable(self, request: HttpRequest, starts: QuerySet[Start]) -> None:
        _report(request, "Enabled", starts.update(enabled=True))

    @admin.action(description="Disable")
    def disable(self, request: HttpRequest, starts: QuerySet[Start]) -> None:
        _report(request, "Disabled", starts.update(enabled=False))

    @admin.action(description="Delete")
    def remove(self, request: HttpRequest, starts: QuerySet[Start]) -> HttpResponse | None:
        count = starts.count()
        if count and not views.confirmed(request):
            question = f"Delete {count_strings(count)}?"
            warning = "This cannot be undone. A string that is only disabled can be brought back."
            return views.confirmation(request, question, warning, "Delete", back=request.get_full_path())
        _report(request, "Deleted", starts.delete()[0])
        return None


def _report(request: HttpRequest, verb: str, count: int) -> None:
    messages.success(request, f"{verb} {count:,}.")
    if count:
        audit.pool(request.user, Pool.objects.get(pk=request.GET["pool"]), f"{verb} {count_strings(count)}")
