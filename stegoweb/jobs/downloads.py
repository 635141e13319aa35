"""Downloading a pretrained model takes minutes, so it is a job on the training queue."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q

from stegoweb.catalog import builds
from stegoweb.catalog.models import LanguageModel

from . import services
from .models import OPEN_STATES, Job, Kind
from .owners import Owner


@transaction.atomic
def queue(entry: LanguageModel, *, since: datetime | None = None) -> Job:
    """The job that downloads this model. However many callers ask at once, there is one.

    A hide that waits for the model gives its own creation time as `since`. It then also gets a
    download that has ended in the meantime, so that a failure reaches it and is not tried for ever.
    """
    LanguageModel.objects.select_for_update().get(pk=entry.pk)
    label = f"Install {entry.name}"
    current = Q(state__in=OPEN_STATES)
    if since is not None:
        current |= Q(finished_at__gte=since)
    if job := Job.objects.filter(current, kind=Kind.WORK, label=label).order_by("created_at").first():
        return job
    # It has no owner, so it goes on whoever leaves or cancels their hide.
    return services.start_work(owner=Owner(), work=builds.install, label=label, arguments={"name": entry.name})
