from typing import Any

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, path, reverse

# A tab's name, its page, and the other places that belong under it.
TABS = [
    ("Models", "catalog_languagemodel_changelist", []),
    ("Pools", "catalog_pool_changelist", ["catalog_start_changelist"]),
    ("Training", "training", []),
    ("Jobs", "jobs_job_changelist", []),
    ("People", "auth_user_changelist", []),
    ("Invitations", "accounts_invitation_changelist", []),
    ("Changes", "accounts_change_changelist", []),
]


class PanelSite(admin.AdminSite):
    site_title = "Admin"
    empty_value_display = "–"

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        home = reverse("admin:index")
        tabs = [("Overview", home, request.path == home)]
        for name, page, others in TABS:
            urls = tuple(reverse(f"admin:{each}") for each in (page, *others))
            tabs.append((name, urls[0], request.path.startswith(urls)))
        return super().each_context(request) | {"tabs": tabs}

    def get_urls(self) -> list[URLPattern | URLResolver]:
        from . import converting, views

        return [
            path("", self.admin_view(views.overview), name="index"),
            path("training/", self.admin_view(views.training), name="training"),
            path("training/new/", self.admin_view(views.train), name="train"),
            path("training/convert/", self.admin_view(converting.convert), name="convert"),
            path("training/<uuid:job_id>/", self.admin_view(views.training_run), name="training_run"),
            *super().get_urls(),
        ]

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        # The admin's own form would be a way round the limit on sign-in attempts.
        return secure_admin_login(lambda request: redirect("admin:index"))(request)

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return redirect("admin:index")

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account_change_password")
