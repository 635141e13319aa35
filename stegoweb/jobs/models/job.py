"""A job's row is the truth about it. The broker and the websockets only point at rows."""

import uuid
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from stegoweb.jobs.owners import Owner

LABEL_CHARACTERS = 100
SECRET_LIFETIME = timedelta(minutes=10)
MAX_ATTEMPTS = 3


class Kind(models.TextChoices):
    HIDE = "hide"
    REVEAL = "reveal"
    EDIT = "edit"  # Offers other sentences for a hide's cover, or rewrites it.
    WORK = "work", "Model work"


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Queue(models.TextChoices):
    CPU = "cpu", "CPU"
    GPU = "gpu", "GPU"  # Faster on a GPU, but any worker can run it.
    TRAINING = "training"


OPEN_STATES = (State.QUEUED, State.RUNNING)


class JobQuerySet(models.QuerySet["Job"]):
    def owned_by(self, owner: Owner) -> "JobQuerySet":
        if owner.user is not None:
            return self.filter(user=owner.user)
        return self.filter(guest=owner.guest) if owner.guest else self.none()

    def visible_to(self, owner: Owner) -> "JobQuerySet":
        """One's own jobs. Staff share the work on models, which holds nothing private."""
        if owner.user is not None and owner.user.is_staff:
            return self.filter(Q(user=owner.user) | Q(kind=Kind.WORK))
        return self.owned_by(owner)

    def history_of(self, owner: Owner) -> "JobQuerySet":
        return self.owned_by(owner).filter(keep=True).exclude(kind=Kind.WORK).order_by("-created_at")

    def open(self) -> "JobQuerySet":
        return self.filter(state__in=OPEN_STATES)

    def wipe(self) -> int:
        """Drops all that an ended job holds encrypted."""
        return self.update(sealed_secret=None, sealed_error=None, sealed_draft=None, secret_expires_at=None)


class Job(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    kind = models.CharField(max_length=8, choices=Kind)
    state = models.CharField(max_length=12, choices=State, default=State.QUEUED)
    queue = models.CharField(max_length=12, choices=Queue, default=Queue.CPU)

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="jobs", db_index=False)
    guest = models.CharField(max_length=32, blank=True)
    label = models.CharField(max_length=LABEL_CHARACTERS, blank=True)
    keep = models.BooleanField(default=True)  # whether the history lists it
    brief = models.BooleanField(default=False)  # whether it is deleted ten minutes after it ends

    is_sealed = models.BooleanField(default=False)  # whether the secret and the key stay with the owner
    hide = models.ForeignKey("self", models.CASCADE, null=True, related_name="edits")  # of an edit

    method = models.CharField(max_length=8, blank=True)
    model_id = models.CharField(max_length=64, blank=True)
    model_name = models.CharField(max_length=100, blank=True)

    # Encrypted. The input is wiped when the job ends, and the others at `secret_expires_at`.
    sealed_input = models.BinaryField(null=True)
    sealed_secret = models.BinaryField(null=True)  # what a reveal found, or the sentences that an edit offers
    sealed_draft = models.BinaryField(null=True)  # what rewriting a cover needs
    sealed_error = models.BinaryField(null=True)  # a message that may quote the input
    secret_expires_at = models.DateTimeField(null=True)

    # A sealed reveal's latest question, whose payload is encrypted and wiped once it is answered.
    question_id = models.CharField(max_length=16, blank=True)
    sealed_question = models.BinaryField(null=True)
    verdict = models.JSONField(null=True)

    # For the owner's eyes only: progress shows candidates. The error quotes nothing that was typed.
    cover = models.TextField(blank=True)
    serial = models.TextField(blank=True)
    sentences = models.JSONField(default=list)
    parts = models.JSONField(default=list)  # the messages to send
    revision = models.PositiveIntegerField(default=0)  # how often the cover has been rewritten
    progress = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    figures = models.JSONField(default=dict)
    error_code = models.CharField(max_length=64, blank=True)
    error_field = models.CharField(max_length=32, blank=True)

    attempts = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=200, blank=True)
    device = models.CharField(max_length=32, blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["user", "-created_at"], name="job_user_history"),
            models.Index(fields=["user", "state", "-created_at"], name="job_user_state"),
            models.Index(fields=["user", "method", "-created_at"], name="job_user_method"),
            models.Index(fields=["user", "kind", "-created_at"], name="job_user_kind"),
            models.Index(fields=["guest", "-created_at"], name="job_guest_history"),
            models.Index(fields=["state", "queue", "created_at"], name="job_queue"),
            models.Index(fields=["finished_at"], name="job_finished"),
            models.Index(fields=["expires_at"], name="job_expiry"),
            models.Index(fields=["secret_expires_at"], name="job_secret_expiry"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.id}"

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.id])

    @property
    def is_open(self) -> bool:
        return self.state in OPEN_STATES

    @property
    def wait_seconds(self) -> float | None:
        return (self.started_at - self.created_at).total_seconds() if self.started_at else None

    @property
    def run_seconds(self) -> float | None:
        return (self.finished_at - self.started_at).total_seconds() if self.started_at and self.finished_at else None

    @property
    def time_limit(self) -> int:
        return settings.TRAINING_SECONDS if self.kind == Kind.WORK else settings.JOB_SECONDS


class Retention(models.Model):
    """How long a user's history is kept."""

    DEFAULT_DAYS = 30

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    days = models.PositiveSmallIntegerField(null=True)  # None: until deleted

    def __str__(self) -> str:
        return f"{self.days} days"
