from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from stegoweb.accounts import audit, people, second_factor

from .base import Listing, badge, local_time


class PersonForm(forms.ModelForm):
    """No password or address: with either, an admin could sign in as the person and read their history."""

    is_active = forms.BooleanField(
        label="Active",
        required=False,
        help_text="If not, they are signed out and cannot sign in. Their tokens are revoked, and their jobs cancelled.",
    )
    is_staff = forms.BooleanField(label="Admin", required=False, help_text="Can do everything in this panel.")
    reset_second_factor = forms.BooleanField(
        label="Reset the second factor",
        required=False,
        help_text="For a lost phone. It removes their app, passkeys and recovery codes, and signs them out. "
        "Make sure that it is really they who ask.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.has_factor:
            del self.fields["reset_second_factor"]


@admin.register(User)
class PersonListing(Listing):
    allows = ("change", "delete")
    warning = (
        "Their history and tokens go too, for good. Their models stay, and any training that they started goes on."
    )
    form = PersonForm
    fields = ["is_active", "is_staff"]
    list_display = ["username", "role", "status", "factor", "joined", "seen"]
    search_fields = ["username"]
    ordering = ["username"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).annotate(has_factor=Exists(second_factor.factors(OuterRef("pk"))))

    @admin.display(description="Second factor", ordering="has_factor")
    def factor(self, user: Any) -> str:
        return "Yes" if user.has_factor else "No"

    @admin.display(ordering="is_staff")
    def role(self, user: User) -> str:
        return "Admin" if user.is_staff else "Member"

    @admin.display(description="State", ordering="is_active")
    def status(self, user: User) -> str:
        return badge("active" if user.is_active else "inactive")

    @admin.display(ordering="date_joined")
    def joined(self, user: User) -> str | None:
        return local_time(user.date_joined)

    @admin.display(description="Last sign-in", ordering="last_login")
    def seen(self, user: User) -> str | None:
        return local_time(user.last_login)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        heading = {"title": "People", "lede": "Open a name to make that person an admin, or to shut them out."}
        return super().changelist_view(request, heading)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        # Nobody demotes themselves, so the site keeps an admin.
        if self.get_object(request, object_id) == request.user:
            return redirect("account")
        return super().change_view(request, object_id, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: User, form: forms.ModelForm, change: bool) -> None:
        obj.save(update_fields=["is_active", "is_staff"])
        # Also on switching on, since an account that was switched off in another way still has its sessions.
        if "is_active" in form.changed_data:
            people.revoke_access(obj)
            audit.account(request.user, obj, "Switched on" if obj.is_active else "Switched off")
        if "is_staff" in form.changed_data:
            audit.account(request.user, obj, "Made an admin" if obj.is_staff else "Made a member")
        if form.cleaned_data.get("reset_second_factor"):
            people.reset_second_factor(obj, by=request.user)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_delete_permission(request) and obj != request.user

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        audit.account(request.user, obj, "Deleted")
        people.delete(obj)
