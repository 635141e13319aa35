from django.contrib.auth.models import User
from django.db import transaction

from stegoweb.jobs import services
from stegoweb.jobs.models import Job
from stegoweb.jobs.owners import Owner


@transaction.atomic
def delete(user: User) -> None:
    """Delete an account and all that it owns. The models that it trained belong to the site, and stay."""
    services.delete(jobs=Job.objects.owned_by(Owner(user=user)))
    user.delete()
