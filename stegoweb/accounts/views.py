from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account import views as allauth
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_POST

from stegoweb.jobs import services

from . import first_admin, invitations, people, tokens
from .forms import DeleteForm, KeepForm, TokenForm


class SignedInRequest(HttpRequest):
    user: User


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def needs_mail(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: str) -> HttpResponse:
        if not settings.MAIL_ENABLED:
            raise Http404
        return view(request, **kwargs)

    return guarded


class LoginView(allauth.LoginView):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(mail=settings.MAIL_ENABLED, open=settings.ACCOUNT_SIGNUP_ENABLED, **kwargs)


class InvitedSignupView(allauth.SignupView):
    invitation: Any = None

    def is_open(self) -> bool:
        return True

    def form_valid(self, form: Any) -> HttpResponse:
        with transaction.atomic():
            if not invitations.use(self.invitation):
                return _spent(self.request)
            response = super().form_valid(form)
            if self.user is None:
                # The address is taken, and allauth has written to its owner. The link is still good.
                transaction.set_rollback(True)
            elif self.invitation.first_admin:
                first_admin.promote(self.user)
                return redirect("admin:index")
        return response


def _spent(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/link_spent.html", status=404)


def join(request: HttpRequest, key: str) -> HttpResponse:
    invitation = invitations.find(key)
    if invitation is None:
        return _spent(request)
    if not (invitation.first_admin and isinstance(request.user, User)):
        return InvitedSignupView.as_view(invitation=invitation, extra_context={"invitation": invitation})(request)
    if request.method != "POST":
        return render(request, "accounts/become_admin.html")
    with transaction.atomic():
        if not invitations.use(invitation):
            return _spent(request)
        first_admin.promote(request.user)
    return redirect("admin:index")


@login_required
def account(request: SignedInRequest) -> HttpResponse:
    form = KeepForm(posted(request), initial={"days": services.retention_days(request.user) or 0})
    if form.is_valid():
        services.set_retention(user=request.user, days=form.cleaned_data["days"])
        messages.success(request, "Saved.")
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form, "mail": settings.MAIL_ENABLED})


@login_required
@sensitive_variables()
def token_list(request: SignedInRequest) -> HttpResponse:
    form, key = TokenForm(request.user, posted(request)), None
    if form.is_valid():
        # Shown in this response alone: a redirect would have to keep it in the session.
        key = tokens.create(user=request.user, name=form.cleaned_data["name"])
        form = TokenForm(request.user)
    return render(request, "accounts/tokens.html", {"form": form, "key": key, "tokens": request.user.tokens.all()})


@login_required
@require_POST
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=pk).delete()
    messages.success(request, "The token is revoked.")
    return redirect("tokens")


@sensitive_post_parameters()
@login_required
@rate_limit(action="reauthenticate")
def delete_account(request: SignedInRequest) -> HttpResponse:
    form = DeleteForm(request.user, posted(request))
    if not form.is_valid():
        return render(request, "accounts/delete.html", {"form": form})
    people.delete(request.user)
    logout(request)
    messages.success(request, "Your account and all that it owned are deleted.")
    return redirect("/")
