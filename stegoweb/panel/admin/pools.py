from typing import Any

from django.contrib import admin, messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, reverse
from django.utils import timezone
from django.utils.html import format_html

from stegoweb.accounts.views import SignedInRequest, posted
from stegoweb.catalog import pools
from stegoweb.catalog.models import Pool, Start
from stegoweb.panel import orders, views
from stegoweb.panel.forms import FillForm
from stegoweb.panel.pool_forms import PoolForm, StartForm, StartFormSet

from .base import Listing, badge


def with_counts(found: QuerySet[Pool]) -> QuerySet[Pool]:
    return found.annotate(strings=Count("starts", filter=Q(starts__enabled=True)), uses=Sum("starts__uses", default=0))


def strings_url(pool: Pool) -> str:
    return reverse("admin:catalog_start_changelist", query={"pool": pool.pk})


@admin.register(Pool)
class PoolListing(Listing):
    lede = "A cover opens with a string from a pool. No edit here can break a text that has been sent."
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

    def save_model(self, request: HttpRequest, obj: Pool, form: Any, change: bool) -> None:
        obj.save()
        texts = form.cleaned_data["strings"]
        added = pools.add(obj, texts)
        repeats = f" {len(texts) - added:,} repeated." if added < len(texts) else ""
        messages.success(request, f"Added {added:,} string{pluralize(added)}.{repeats}" if texts else "Saved.")

    def response_add(self, request: HttpRequest, obj: Pool, post_url_continue: Any = None) -> HttpResponse:
        return redirect(strings_url(obj))

    def response_change(self, request: HttpRequest, obj: Pool) -> HttpResponse:
        return redirect(strings_url(obj))

    def get_urls(self) -> list[URLPattern]:
        return [self.route("<int:pk>/fill/", self.fill_view, "fill_pool"), *super().get_urls()]

    def fill_view(self, request: SignedInRequest, pk: int) -> HttpResponse:
        pool, form = get_object_or_404(Pool, pk=pk), FillForm(posted(request), request.FILES or None)
        if form.is_valid():
            return redirect("admin:training_run", orders.fill(user=request.user, pool=pool, **form.cleaned_data).id)
        lede = f"Adds beginnings of the corpus's sentences that {pool.model} can use."
        return views.form_page(request, form, f"Fill {pool} from a corpus", lede, "Fill the pool")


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
    list_max_show_all = 200
    search_fields = ["text"]
    ordering = ["-uses", "-pk"]

    @admin.display
    def priority(self, start: Start) -> str:
        return f"{start.priority(timezone.now()):.2f}"

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup == "pool"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        pk = request.GET.get("pool", "")
        if not pk.isdecimal():
            return redirect("admin:catalog_pool_changelist")
        pool = get_object_or_404(Pool, pk=pk[:18])
        lede = f"A pool of the model {pool.model}. A string's priority drops with each use, and slowly recovers."
        return super().changelist_view(request, {"title": pool.name, "lede": lede, "pool": pool})

    def get_changelist_form(self, request: HttpRequest, **kwargs: Any) -> Any:
        return super().get_changelist_form(request, form=StartForm, **kwargs)

    def get_changelist_formset(self, request: HttpRequest, **kwargs: Any) -> Any:
        return super().get_changelist_formset(request, formset=StartFormSet, **kwargs)

    def save_model(self, request: HttpRequest, obj: Start, form: Any, change: bool) -> None:
        # Not the counts, which a job may have raised since the row was read.
        obj.save(update_fields=["text", "enabled"])

    @admin.action(description="Enable")
    def enable(self, request: HttpRequest, starts: QuerySet[Start]) -> None:
        messages.success(request, f"Enabled {starts.update(enabled=True):,}.")

    @admin.action(description="Disable")
    def disable(self, request: HttpRequest, starts: QuerySet[Start]) -> None:
        messages.success(request, f"Disabled {starts.update(enabled=False):,}.")

    @admin.action(description="Delete")
    def remove(self, request: HttpRequest, starts: QuerySet[Start]) -> None:
        messages.success(request, f"Deleted {starts.delete()[0]:,}.")
