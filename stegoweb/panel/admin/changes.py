from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from stegoweb.accounts.models import Change

from .base import Listing, local_time


@admin.register(Change)
class ChangeListing(Listing):
    allows = ()
    lede = "Who changed which model, pool or account in the last year. It holds nothing of anyone's messages."
    list_display = ["when", "who", "what", "did"]
    list_display_links = None
    list_filter = ["area"]
    search_fields = ["actor", "subject", "action"]
    ordering = ["-at", "-pk"]

    def change_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:accounts_change_changelist")

    @admin.display(description="Time", ordering="at")
    def when(self, change: Change) -> str | None:
        return local_time(change.at)

    @admin.display(ordering="actor")
    def who(self, change: Change) -> str:
        return change.actor

    @admin.display(description="Changed", ordering="subject")
    def what(self, change: Change) -> str:
        return format_html('<span class="muted">{}</span> <bdi>{}</bdi>', change.get_area_display(), change.subject)

    @admin.display(description="How")
    def did(self, change: Change) -> str:
        return change.action
