from datetime import datetime

from django.db import models
from django.db.models import Q

import stego

from . import methods

START_CHARACTERS = stego.limits.OPENING_CHARACTERS
POOL_STRINGS = 10_000


class StoredFile(models.Model):
    """A model file or a corpus. The database is the one place that every worker can reach."""

    name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField(default=0)
    # For a corpus: the job that trains on it, after which it is deleted.
    job_id = models.UUIDField(null=True)


class Chunk(models.Model):
    file = models.ForeignKey(StoredFile, models.CASCADE, related_name="chunks")
    data = models.BinaryField()


class LanguageModel(models.Model):
    class Source(models.TextChoices):
        BUNDLED = "bundled"
        PRETRAINED = "pretrained"
        TRAINED = "trained"
        CONVERTED = "converted"
        IMPORTED = "imported"

    class State(models.TextChoices):
        ENABLED = "enabled"
        DISABLED = "disabled"  # Nobody can hide with it, but it still reveals.

    name = models.SlugField(max_length=60, unique=True)
    method = models.CharField(max_length=8, choices=methods.choices)
    source = models.CharField(max_length=12, choices=Source)
    state = models.CharField(max_length=8, choices=State, default=State.ENABLED)
    is_default = models.BooleanField("default", default=False)
    # Only ever true of a default. Otherwise the site chose it, and may choose a better one.
    chosen_by_admin = models.BooleanField(default=False)
    summary = models.CharField(max_length=300, blank=True)
    # `stego.Model.id`. Empty for a pretrained model that no worker has fetched yet.
    digest = models.CharField("id of the file", max_length=128, blank=True, db_index=True)
    size = models.PositiveBigIntegerField(default=0)
    about = models.JSONField(default=dict)
    characters_per_byte = models.FloatField()
    file = models.OneToOneField(StoredFile, models.PROTECT, null=True, related_name="model")
    uses = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField("added", auto_now_add=True)

    class Meta:
        verbose_name = "model"
        ordering = ["method", "-is_default", "name"]
        constraints = [
            models.UniqueConstraint(fields=["method"], condition=Q(is_default=True), name="one_default_per_method")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def installed(self) -> bool:
        return bool(self.digest)

    @property
    def takes_pools(self) -> bool:
        return self.method in methods.trainable()


def lock_catalog() -> None:
    """Makes changes to the list of models take turns, until the caller's transaction ends."""
    list(LanguageModel.objects.select_for_update().order_by("pk").values_list("pk"))


class Pool(models.Model):
    model = models.ForeignKey(LanguageModel, models.CASCADE, related_name="pools")
    name = models.CharField(max_length=60)
    enabled = models.BooleanField(default=True, help_text="Offered on the hide form.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["model", "name"], name="pool_names_differ")]

    def __str__(self) -> str:
        return self.name


class Start(models.Model):
    pool = models.ForeignKey(Pool, models.CASCADE, related_name="starts")
    text = models.CharField(max_length=START_CHARACTERS)
    enabled = models.BooleanField(default=True)
    uses = models.PositiveBigIntegerField(default=0)
    # The uses that still count against it, as they stood at `used_at`.
    recent_uses = models.FloatField(default=0)
    used_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "start string"
        constraints = [models.UniqueConstraint(fields=["pool", "text"], name="starts_differ")]

    def __str__(self) -> str:
        return self.text

    def idle_seconds(self, now: datetime) -> float:
        return max(0.0, (now - self.used_at).total_seconds()) if self.used_at else 0.0

    def priority(self, now: datetime) -> float:
        return stego.pools.priority(self.recent_uses, self.idle_seconds(now))
