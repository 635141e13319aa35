from datetime import timedelta

from django.db import models
from django.utils import timezone

# Beats come every two seconds. A job or a worker that has been quiet for this long is taken for dead.
SILENCE = timedelta(seconds=12)


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gt=timezone.now() - SILENCE)


class Worker(models.Model):
    name = models.CharField(max_length=200, primary_key=True)
    queues = models.CharField(max_length=100)  # "cpu, gpu"
    device = models.CharField(max_length=32, blank=True)  # empty while it is starting
    started_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
