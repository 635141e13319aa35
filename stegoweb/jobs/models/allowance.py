from django.db import models
from django.utils import timezone


class Allowance(models.Model):
    """The jobs that someone has started since a moment. Apart from jobs, so that deleting those earns no more."""

    key = models.CharField(max_length=64, primary_key=True)
    since = models.DateTimeField(default=timezone.now)
    used = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.key
