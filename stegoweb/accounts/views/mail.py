"""The pages that send mail, or that a mail links to."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account import views as allauth
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.mixins import LoginRequiredMixin
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from stegoweb.accounts.adapter import MailNotSent


def needs_mail(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: str) -> HttpResponse:
        if not settings.MAIL_ENABLED:
            raise Http404
        return view(request, **kwargs)

    return guarded


class EmailView(allauth.EmailView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Past its limit on mail to one address, allauth sends nothing and says nothing."""
        email = request.POST.get("email", "").strip().lower()
        sends_mail = "action_add" in request.POST or "action_send" in request.POST
        at_limit = not ratelimit.consume(request, action="confirm_email", key=email, dry_run=True)
        response = super().post(request, *args, **kwargs)
        if sends_mail and at_limit:
            messages.warning(request, "That address has had several links already. Send another in ten minutes.")
        return response


class ConfirmEmailView(LoginRequiredMixin, allauth.ConfirmEmailView):
    """Only the account's owner can confirm.

    Otherwise a stranger who got the mail through a typing slip could confirm, and then reset the password.
    """

    def get_object(self, queryset: Any = None) -> Any:
        confirmation = super().get_object(queryset)
        if confirmation.email_address.user != self.request.user:
            raise Http404
        return confirmation

    def post(self, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().post(*args, **kwargs)
        except Http404:
            return redirect(self.request.path)  # That page says why the link does not work.


class PasswordResetView(allauth.PasswordResetView):
    def form_valid(self, form: Any) -> HttpResponse:
        try:
            return super().form_valid(form)
        except MailNotSent as error:
            form.add_error(None, str(error))
            return self.form_invalid(form)
