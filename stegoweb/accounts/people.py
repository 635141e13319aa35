"""Shutting people out, and letting them leave."""

from django.contrib.auth.models import User
from django.db import transaction

from stegoweb.jobs import services
from stegoweb.jobs.models import Job
from stegoweb.jobs.owners import Owner

from . import sessions


def is_last_admin(user: User) -> bool:
    others = User.objects.filter(is_staff=True, is_active=True).exclude(pk=user.pk)
    return user.is_staff and not others.exists()


def revoke_access(user: User) -> None:
    """Ends the user's sessions, tokens and open jobs. Their history stays, and their training goes on."""
    sessions.end_all(user)
    user.tokens.all().delete()
    for job in Job.objects.owned_by(Owner(user=user)).open():
        services.cancel(job=job)


@transaction.atomic
def delete(user: User) -> None:
    """Deletes an account and all that it owns. Its models and its training belong to the site, and stay."""
    services.delete(jobs=Job.objects.owned_by(Owner(user=user)))
    user.delete()
