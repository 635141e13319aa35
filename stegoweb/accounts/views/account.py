"""The pages of someone who is signed in: settings, API tokens and leaving."""

from allauth.account.decorators import reauthentication_required
from allauth.account.models import EmailAddress
from allauth.account.views import password_change
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_POST

from stegoweb.accounts import audit, people, resubmission, second_factor, sso, tokens
from stegoweb.accounts.forms import DeleteForm, KeepForm, TokenForm
from stegoweb.jobs import services

from . import SignedInRequest, posted


@login_required
def account(request: SignedInRequest) -> HttpResponse:
    form = KeepForm(posted(request), days_kept=services.days_kept(request.user))
    if form.is_valid():
        services.set_retention(user=request.user, days=form.cleaned_data["days"])
        messages.success(request, "Saved.")
        return redirect("account")
    context = {
        "form": form,
        "mail": settings.MAIL_ENABLED,
        "confirmed": EmailAddress.objects.get_verified(request.user),
        "unconfirmed": EmailAddress.objects.get_new(request.user),
        "has_password": sso.has_password(request.user),
        "is_connected": sso.is_connected(request.user),
        "has_factor": second_factor.factors(request.user).exists(),
    }
    return render(request, "accounts/account.html", context)


@login_required
def change_password(request: SignedInRequest) -> HttpResponse:
    return password_change(request) if sso.has_password(request.user) else redirect("account")


@login_required
@sensitive_variables()
def token_list(request: SignedInRequest) -> HttpResponse:
    if resubmission.is_repeat(request):
        messages.info(request, "That token is made already. If you did not copy it, revoke it and make another.")
        return redirect("tokens")
    form, key = TokenForm(request.user, posted(request)), None
    if form.is_valid():
        # Shown in this response alone: a redirect would have to keep it in the session.
        key = tokens.create(user=request.user, name=form.cleaned_data["name"])
        audit.own_account(request.user, "Made an API token")
        resubmission.remember(request)
        form = TokenForm(request.user)
    return render(request, "accounts/tokens.html", {"form": form, "key": key, "tokens": request.user.tokens.all()})


@login_required
@require_POST
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    revoked, _ = request.user.tokens.filter(pk=pk).delete()
    if revoked:
        audit.own_account(request.user, "Revoked an API token")
    messages.success(request, "The token is revoked." if revoked else "That token is gone already.")
    return redirect("tokens")


@sensitive_post_parameters()
@login_required
@rate_limit(action="reauthenticate")
@reauthentication_required(enabled=lambda request: not sso.has_password(request.user))
def delete_account(request: SignedInRequest) -> HttpResponse:
    form = DeleteForm(request.user, posted(request))
    if not form.is_valid():
        return render(request, "accounts/delete.html", {"form": form})
    if request.user.is_staff:
        audit.account(request.user, request.user, "Deleted their own admin account")
    people.delete(request.user)
    logout(request)
    messages.success(request, "Your account and all that it owned are deleted.")
    return redirect("/")
