from django.db import models
from django.utils import timezone


class Allowance(models.Model):
    """The jobs that someone has started since a moment. Apart from jobs, so that deleting those earns no more."""

    key = models.CharField(max_length=64, primary_key=True)
    since = models.DateTimeField(default=timezone.now)
    used = models.PositiveIntegerField(default=0)
    edits = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.key


class GuestAddress(models.Model):
    """Where a guest with open jobs came from. Guests at one address count as one person, whatever their cookies.

    Apart from jobs, so that the history says nothing of addresses.
    """

    guest = models.CharField(max_length=32, primary_key=True)
    key = models.CharField(max_length=64, db_index=True)  # a keyed hash of the address, as in Allowance

    def __str__(self) -> str:
        return self.key
