from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, reverse
from django.utils.html import format_html

from stegoweb.accounts import audit, invitations, mailing, resubmission
from stegoweb.accounts.models import Invitation
from stegoweb.accounts.views import posted
from stegoweb.panel import addresses, views

from .base import Listing, badge, local_time

LIST_PAGE = "admin:accounts_invitation_changelist"


class AddressesForm(forms.Form):
    listing = forms.CharField(
        label="Addresses",
        required=False,
        strip=False,
        max_length=addresses.FILE_BYTES,
        widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
        help_text="One to a line, a column from a spreadsheet, or the recipients of a mail. Names are ignored.",
    )
    upload = forms.FileField(label="Or upload a spreadsheet", required=False, help_text="Excel (.xlsx) or CSV.")

    def clean_upload(self) -> str:
        upload = self.cleaned_data["upload"]
        if upload and upload.size > addresses.FILE_BYTES:
            raise forms.ValidationError(f"The file can be {addresses.FILE_BYTES // 10**6} MB at most.")
        return addresses.text_of(upload.read()) if upload else ""

    def clean(self) -> None:
        if self.errors:
            return
        # A browser forgets a chosen file. Its lines move into the box, where a refused one can be mended.
        text = "\n".join(filter(None, [self.cleaned_data["listing"].rstrip(), self.cleaned_data["upload"]]))
        self.data = {"listing": text}
        try:
            self.found = addresses.parse(text)
        except forms.ValidationError as error:
            self.add_error("listing", error)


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
    actions = ["send_again", "remove"]
    change_list_template = "panel/invitations.html"
    list_display = ["invited", "delivery", "expires", "withdraw"]
    list_filter = ["mail"]
    search_fields = ["note", "email"]
    list_display_links = None
    ordering = ["-expires_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        return super().get_queryset(request).filter(first_admin=False)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return ["note"]

    @admin.display(description="For")
    def invited(self, invitation: Invitation) -> str:
        return str(invitation)

    @admin.display(description="Mail", ordering="mail")
    def delivery(self, invitation: Invitation) -> str | None:
        return format_html("{} {}", badge(invitation.mail), invitation.problem) if invitation.mail else None

    @admin.display(ordering="expires_at")
    def expires(self, invitation: Invitation) -> str | None:
        return local_time(invitation.expires_at)

    @admin.display(description="Action")
    def withdraw(self, invitation: Invitation) -> str:
        return format_html('<a href="{}">Delete</a>', reverse("admin:accounts_invitation_delete", args=[invitation.pk]))

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if resubmission.is_repeat(request):
            messages.info(request, "That link is made already. If you did not copy it, delete it and make another.")
            return redirect(LIST_PAGE)
        form = InvitationForm(posted(request))
        if not form.is_valid():
            return views.form_page(request, form, "Invite someone", "You get a link to send them.", "Make the link")
        note = form.cleaned_data["note"]
        link = invitations.create(note=note)
        audit.account(request.user, note, "Made an invitation link")
        resubmission.remember(request)
        return views.page(request, "invitation", f"Invitation for {note}", link=link)

    def get_urls(self) -> list[URLPattern]:
        return [self.route("mail/", self.mail_view, "mail_invitations"), *super().get_urls()]

    def mail_view(self, request: HttpRequest) -> HttpResponse:
        """Shows whom a list would invite, and sends nothing until that is confirmed."""
        if not settings.MAIL_ENABLED:
            messages.warning(request, "This site cannot send mail. Its operator can set EMAIL_URL.")
            return redirect(LIST_PAGE)
        form = AddressesForm(posted(request), request.FILES or None)
        if not form.is_valid() or "edit" in request.POST:
            lede = "Each address gets a link of its own. You see the list before anything is sent."
            return views.page(request, "addresses", "Invite by mail", form=form, lede=lede)
        new, members, invited = mailing.sort(form.found.addresses)
        if not views.confirmed(request):
            title = f"Invite {len(new):,} {pluralize(len(new), 'person,people')}?" if new else "Nobody new to invite"
            left_out = {
                "Have an account already": members,
                "Invited already": invited,
                "Lines with no address": form.found.passed_over,
            }
            return views.page(request, "review_addresses", title, form=form, new=new, left_out=left_out.items())
        _report_queued(request, mailing.queue(new, by=request.user))
        return redirect(LIST_PAGE)

    def delete_model(self, request: HttpRequest, obj: Invitation) -> None:
        audit.account(request.user, str(obj), "Deleted the invitation")
        obj.delete()

    @admin.action(description="Mail again")
    def send_again(self, request: HttpRequest, chosen: QuerySet[Invitation]) -> None:
        _report_queued(request, mailing.queue_again(chosen, by=request.user))

    @admin.action(description="Delete")
    def remove(self, request: HttpRequest, chosen: QuerySet[Invitation]) -> HttpResponse | None:
        doomed = list(chosen)
        if doomed and not views.confirmed(request):
            question = f"Delete {len(doomed):,} invitation{pluralize(len(doomed))}?"
            warning = "Their links will stop working."
            return views.confirmation(request, question, warning, "Delete", back=request.get_full_path())
        for invitation in doomed:
            self.delete_model(request, invitation)
        messages.success(request, f"Deleted {len(doomed):,}.")
        return None


def _report_queued(request: HttpRequest, count: int) -> None:
    if count:
        messages.success(request, f"Sending {count:,} invitation{pluralize(count)}. Reload to see how far that is.")
    else:
        messages.info(request, "There was nothing to send.")
