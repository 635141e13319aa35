"""Downloading a pretrained model takes minutes, so it is a job on the training queue."""

from django.db import transaction

from stegoweb.catalog import builds
from stegoweb.catalog.models import LanguageModel

from . import services
from .models import Job, Kind
from .owners import Owner


@transaction.atomic
def queue(entry: LanguageModel) -> Job:
    """The job that downloads this model. However many callers ask at once, there is one."""
    LanguageModel.objects.select_for_update().get(pk=entry.pk)
    label = f"Install {entry.name}"
    if job := Job.objects.open().filter(kind=Kind.WORK, label=label).first():
        return job
    # It has no owner, so it goes on whoever leaves or cancels their hide.
    return services.start_work(owner=Owner(), work=builds.install, label=label, arguments={"name": entry.name})
