from typing import Any

from django.contrib import admin, messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db import transaction
from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, reverse
from django.utils.html import format_html

from stegoweb.accounts import audit
from stegoweb.accounts.views import posted
from stegoweb.catalog import pools
from stegoweb.catalog.models import Pool, lock_catalog
from stegoweb.panel import orders, views
from stegoweb.panel.forms import FillForm
from stegoweb.panel.pool_forms import PoolForm

from .base import Listing, badge


def with_counts(found: QuerySet[Pool]) -> QuerySet[Pool]:
    return found.annotate(strings=Count("starts", filter=Q(starts__enabled=True)), uses=Sum("starts__uses", default=0))


def strings_url(pool: Pool) -> str:
    return reverse("admin:catalog_start_changelist", query={"pool": pool.pk})


def pool_is_gone(request: HttpRequest) -> HttpResponse:
    messages.warning(request, "That pool has been deleted.")
    return redirect("admin:catalog_pool_changelist")


def count_strings(count: int) -> str:
    return f"{count:,} string{pluralize(count)}"


def _edits(pool: Pool, form: PoolForm) -> list[str]:
    wording = {"name": f"Renamed from “{form.initial['name']}”", "enabled": "Enabled" if pool.enabled else "Disabled"}
    return [wording[name] for name in form.edited() if getattr(pool, name) != form.initial[name]]


@admin.register(Pool)
class PoolListing(Listing):
    lede = "A hide may take its first words from a pool. No edit here can break a text that has been sent."
    warning = "Its strings and their counts go with it. Texts that began with them still reveal."
    form = PoolForm
    list_display = ["link", "model", "status", "strings", "uses"]
    list_display_links = None
    ordering = ["model__name", "pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Pool]:
        return with_counts(super().get_queryset(request).select_related("model"))

    @admin.display(description="Name", ordering="name")
    def link(self, pool: Pool) -> str:
        return format_html('<a href="{}">{}</a>', strings_url(pool), pool.name)

    @admin.display(description="State", ordering="enabled")
    def status(self, pool: Pool) -> str:
        return badge("enabled" if pool.enabled else "disabled")

    @admin.display(description="Strings in use", ordering="strings")
    def strings(self, pool: Any) -> str:
        return intcomma(pool.strings)

    @admin.display(ordering="uses")
    def uses(self, pool: Any) -> str:
        return intcomma(pool.uses)

    def get_fields(self, request: HttpRequest, obj: Pool | None = None) -> list[Any]:
        # A pool stays with the model that its strings were checked against.
        return [*([] if obj else ["model"]), "name", "enabled", "strings", "upload"]

    def changeform_view(self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any) -> Any:
        if object_id and self.get_object(request, object_id) is None:
            return pool_is_gone(request)
        if request.method != "POST":
            return super().changeform_view(request, object_id, *args, **kwargs)
        with transaction.atomic():
            lock_catalog()  # Otherwise two forms sent at once could both find a name free.
            return super().changeform_view(request, object_id, *args, **kwargs)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        if self.get_object(request, object_id) is None:
            return pool_is_gone(request)
        return super().delete_view(request, object_id, extra_context)

    def save_model(self, request: HttpRequest, obj: Pool, form: Any, change: bool) -> None:
        obj.save(update_fields=form.edited() if change else None)
        for action in _edits(obj, form) if change else ["Created"]:
            audit.pool(request.user, obj, action)
        texts = form.cleaned_data["strings"]
        added = pools.add(obj, texts)
        if added:
            audit.pool(request.user, obj, f"Added {count_strings(added)}")
        repeats = f" {len(texts) - added:,} repeated." if added < len(texts) else ""
        messages.success(request, f"Added {count_strings(added)}.{repeats}" if texts else "Saved.")

    def delete_model(self, request: HttpRequest, obj: Pool) -> None:
        audit.pool(request.user, obj, "Deleted")
        obj.delete()

    def response_add(self, request: HttpRequest, obj: Pool, post_url_continue: Any = None) -> HttpResponse:
        return redirect(strings_url(obj))

    def response_change(self, request: HttpRequest, obj: Pool) -> HttpResponse:
        return redirect(strings_url(obj))

    def get_urls(self) -> list[URLPattern]:
        return [self.route("<int:pk>/fill/", self.fill_view, "fill_pool"), *super().get_urls()]

    def fill_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        pool = self.get_object(request, str(pk))
        if pool is None:
            return pool_is_gone(request)
        form = FillForm(posted(request), request.FILES or None)
        if form.is_valid():
            job = orders.fill(pool=pool, **form.cleaned_data)
            audit.pool(request.user, pool, "Started filling from a corpus", job_id=job.id)
            return redirect("admin:training_run", job.id)
        lede = f"Adds beginnings of the corpus's sentences that {pool.model} can use."
        return views.form_page(request, form, f"Fill {pool} from a corpus", lede, "Fill the pool")
