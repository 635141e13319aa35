"""Invitations by mail. A page only queues them, since a mail server may need minutes for a few hundred.

Each web process sends what is waiting, so they go on after a restart or an outage.
"""

import logging
import smtplib
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core import mail
from django.db import transaction
from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from . import audit, invitations, keys
from .models import Invitation

logger = logging.getLogger(__name__)

ROUND_SECONDS = 5
RETRY_AFTER = timedelta(minutes=5)
Mail = Invitation.Mail


def sort(addresses: list[str]) -> tuple[list[str], list[str], list[str]]:
    """Those that are new, those that have an account, and those that have an invitation."""
    members = set(EmailAddress.objects.filter(email__in=addresses, verified=True).values_list("email", flat=True))
    invited = set(Invitation.objects.filter(email__in=addresses).values_list("email", flat=True)) - members
    new = [address for address in addresses if address not in members and address not in invited]
    return new, sorted(members), sorted(invited)


@transaction.atomic
def queue(addresses: Iterable[str], *, by: Any) -> int:
    """Returns how many were not invited already."""
    count = 0
    for address in addresses:
        _, is_new = Invitation.objects.get_or_create(email=address, defaults=_afresh())
        if is_new:
            audit.account(by, address, "Invited by mail")
            count += 1
    return count


@transaction.atomic
def queue_again(chosen: QuerySet[Invitation], *, by: Any) -> int:
    """Each gets a new link and a new week. Its old link stops working."""
    mailed = list(chosen.exclude(email=""))
    for invitation in mailed:
        Invitation.objects.filter(pk=invitation.pk).update(**_afresh())
        audit.account(by, invitation.email, "Invited by mail again")
    return len(mailed)


def _afresh() -> dict[str, Any]:
    return {
        "digest": keys.digest(keys.generate()),  # Of a key that nobody has.
        "expires_at": timezone.now() + invitations.LIFETIME,
        "mail": Mail.WAITING,
        "tried_at": None,
        "problem": "",
    }


def _due() -> QuerySet[Invitation]:
    has_rested = Q(tried_at=None) | Q(tried_at__lte=timezone.now() - RETRY_AFTER)
    return Invitation.objects.filter(has_rested, mail=Mail.WAITING)


def send_waiting() -> None:
    if not (settings.MAIL_ENABLED and _due().exists()):
        return
    try:
        with mail.get_connection() as connection:
            while invitation := _due().order_by("pk").first():
                _send(invitation, connection)
    except (OSError, ValueError) as error:  # ValueError: a password that SMTP cannot carry
        logger.error("Invitations were not sent (%s). Check EMAIL_URL.", type(error).__name__)
        problem = f"The mail server failed ({type(error).__name__})."
        Invitation.objects.filter(mail=Mail.WAITING).update(tried_at=timezone.now(), problem=problem)


def _send(invitation: Invitation, connection: Any) -> None:
    key, now = keys.generate(), timezone.now()
    # Of several processes, one makes this change. If it then dies, another tries after RETRY_AFTER.
    claim = {"digest": keys.digest(key), "tried_at": now, "expires_at": now + invitations.LIFETIME}
    if not _due().filter(pk=invitation.pk).update(**claim):
        return
    row = Invitation.objects.filter(digest=claim["digest"])
    body = render_to_string("accounts/invitation.txt", {"link": invitations.link(key), "site": settings.SITE_URL})
    subject = f"You are invited to stegoweb at {settings.SITE_HOST}"
    try:
        mail.send_mail(subject, body, None, [invitation.email], connection=connection)
    except smtplib.SMTPRecipientsRefused as error:
        [(code, _)] = error.recipients.values()
        row.update(**_not_taken("address", code))
    except smtplib.SMTPDataError as error:
        row.update(**_not_taken("mail", error.smtp_code))
    except ValueError:
        row.update(mail=Mail.REFUSED, problem="Mail cannot carry this address, or the sender's.")
    else:
        row.update(mail=Mail.SENT, problem="")


def _not_taken(what: str, code: int) -> dict[str, str]:
    # In SMTP a code below 500 means "try later".
    state = Mail.WAITING if code < 500 else Mail.REFUSED
    return {"mail": state, "problem": f"The mail server did not take this {what} ({code})."}
