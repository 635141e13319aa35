from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from stegoweb.accounts import invitations, people, resubmission
from stegoweb.accounts.models import Invitation
from stegoweb.accounts.views import posted
from stegoweb.panel import views

from .base import Listing, badge, local_time


class PersonForm(forms.ModelForm):
    """No password or address: with either, an admin could sign in as the person and read their history."""

    is_active = forms.BooleanField(
        label="Active",
        required=False,
        help_text="If not, they are signed out and cannot sign in. Their tokens are revoked, and their jobs cancelled.",
    )
    is_staff = forms.BooleanField(label="Admin", required=False, help_text="Can do everything in this panel.")


@admin.register(User)
class PersonListing(Listing):
    allows = ("change", "delete")
    warning = (
        "Their history and tokens go too, for good. Their models stay, and any training that they started goes on."
    )
    form = PersonForm
    fields = ["is_active", "is_staff"]
    list_display = ["username", "role", "status", "joined", "seen"]
    search_fields = ["username"]
    ordering = ["username"]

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

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_delete_permission(request) and obj != request.user

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        people.delete(obj)


class InvitationForm(forms.ModelForm):
    class Meta:
        model = Invitation
        fields = ["note"]
        labels = {"note": "Who is it for?"}


@admin.register(Invitation)
class InvitationListing(Listing):
    allows = ("add", "delete")
    lede = "Each link lets one person sign up, within a week, even while sign-up is closed."
    warning = "Its link will stop working."
    list_display = ["note", "expires", "withdraw"]
    list_display_links = None
    ordering = ["-expires_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        return super().get_queryset(request).filter(first_admin=False)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return ["note"]

    @admin.display(ordering="expires_at")
    def expires(self, invitation: Invitation) -> str | None:
        return local_time(invitation.expires_at)

    @admin.display(description="Action")
    def withdraw(self, invitation: Invitation) -> str:
        return format_html('<a href="{}">Delete</a>', reverse("admin:accounts_invitation_delete", args=[invitation.pk]))

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if resubmission.is_repeat(request):
            messages.info(request, "That link is made already. If you did not copy it, delete it and make another.")
            return redirect("admin:accounts_invitation_changelist")
        form = InvitationForm(posted(request))
        if not form.is_valid():
            return views.form_page(request, form, "Invite someone", "You get a link to send them.", "Make the link")
        note = form.cleaned_data["note"]
        link = invitations.create(note=note)
        resubmission.remember(request)
        return views.page(request, "invitation", f"Invitation for {note}", link=link)
