"""The audit log: who changed which model, pool or account. Nothing of a hide or a reveal is ever written to it."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from allauth.account import signals as account_signals
from allauth.mfa import signals as mfa_signals
from allauth.mfa.models import Authenticator
from allauth.socialaccount import signals as sso_signals
from django.contrib.auth.models import User
from django.utils import timezone

from stegoweb.catalog.models import LanguageModel, Pool
from stegoweb.jobs.models import Job, Kind

from .models import Change

LIFETIME = timedelta(days=365)
# No account can have this name, because of its space.
OPERATOR = "The operator"

_FACTORS = {Authenticator.Type.TOTP: "an authenticator app", Authenticator.Type.WEBAUTHN: "a passkey"}


def model(actor: Any, entry: LanguageModel | str, action: str, *, job_id: UUID | None = None) -> None:
    """With a `job_id`, a second call for the same job writes nothing."""
    _write(actor, Change.Area.MODEL, str(entry), action, job_id=job_id)


def pool(actor: Any, changed: Pool, action: str, *, job_id: UUID | None = None) -> None:
    _write(actor, Change.Area.POOL, f"{changed.name} of {changed.model}", action, job_id=job_id)


def cancelling(actor: Any, job: Job) -> None:
    """Only of work on a model or a pool, whose label the site wrote. Any other label is its owner's."""
    if job.kind == Kind.WORK and job.is_open:
        area = Change.Area.POOL if job.label.startswith("Fill ") else Change.Area.MODEL
        _write(actor, area, job.label.partition(" ")[2], f"Cancelled “{job.label}”")


def account(actor: Any, person: User | str, action: str) -> None:
    """What an admin or the operator did to an account, or to the invitation for one."""
    _write(actor, Change.Area.ACCOUNT, str(person), action)


def own_account(user: User, action: str) -> None:
    _write(user, Change.Area.ACCOUNT, str(user), action, owner=user)


def _write(actor: Any, area: str, subject: str, action: str, **links: Any) -> None:
    change = Change(actor=str(actor), area=area, subject=subject[:254], action=action[:300], **links)
    Change.objects.bulk_create([change], ignore_conflicts=True)


def expire(**_: object) -> None:
    Change.objects.filter(at__lte=timezone.now() - LIFETIME).delete()


def listen() -> None:
    """Logs what people do to their own accounts on allauth's pages."""
    actions = {
        account_signals.user_signed_up: "Signed up",
        account_signals.password_changed: "Changed the password",
        account_signals.password_reset: "Reset the password by mail",
        account_signals.email_removed: "Removed an address",
        mfa_signals.authenticator_reset: "Made new recovery codes",
    }

    def log_plainly(*, signal: Any, user: User, **_: Any) -> None:
        own_account(user, actions[signal])

    for signal in actions:
        signal.connect(log_plainly, weak=False)
    account_signals.email_confirmed.connect(_log_address)
    mfa_signals.authenticator_added.connect(_log_factor)
    mfa_signals.authenticator_removed.connect(_log_factor)
    sso_signals.social_account_added.connect(_log_connection)


def _log_address(*, email_address: Any, **_: Any) -> None:
    own_account(email_address.user, "Confirmed an address")


def _log_factor(*, signal: Any, user: User, authenticator: Authenticator, **_: Any) -> None:
    # Recovery codes come with the first factor and go with the last.
    if factor := _FACTORS.get(authenticator.type):
        verb = "Added" if signal is mfa_signals.authenticator_added else "Removed"
        own_account(user, f"{verb} {factor}")


def _log_connection(*, sociallogin: Any, **_: Any) -> None:
    own_account(sociallogin.user, "Connected single sign-on")
