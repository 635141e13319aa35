from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.text import capfirst

# The site's colours for the states of a job serve for these too.
_TONES = {"enabled": "succeeded", "active": "succeeded", "sent": "succeeded", "waiting": "queued", "refused": "failed"}


def badge(state: str) -> str:
    return format_html('<span class="badge {}">{}</span>', _TONES.get(state, state), capfirst(state))


def local_time(at: datetime | None) -> str | None:
    return render_to_string("accounts/time.html", {"at": at}) if at else None


class Listing(admin.ModelAdmin):
    """There is one role: an admin may do all that the panel allows."""

    actions: Any = None
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    allows: tuple[str, ...] = ("add", "change", "delete")
    lede = ""  # under the list's heading
    warning = ""  # before a row is deleted

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff and "add" in self.allows

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff and "change" in self.allows

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff and "delete" in self.allows

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django allows any of a model's own fields, and ?cover__startswith= would read a cover letter by letter.
        return lookup.removesuffix("__exact").removesuffix("__id") in self.list_filter

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[list, dict, set, list]:
        """Django would list every row that goes with these, which may be a hundred thousand jobs."""
        return [], {}, set(), []

    def get_action_choices(self, request: HttpRequest, default_choices: Any = None) -> Any:
        return super().get_action_choices(request, [("", "Choose")])

    def log_change(self, *args: Any) -> Any:
        """The panel keeps its own log, in `accounts.audit`, which also covers what is not a form."""

    def log_deletions(self, *args: Any) -> Any:
        """As for changes."""

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        heading = {"title": capfirst(self.opts.verbose_name_plural), "lede": self.lede}
        return super().changelist_view(request, heading | (extra_context or {}))

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        return super().delete_view(request, object_id, {"lede": self.warning})

    def route(self, pattern: str, view: Callable[..., Any], name: str) -> URLPattern:
        return path(pattern, self.admin_site.admin_view(view), name=name)
