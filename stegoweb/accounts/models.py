from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils import timezone


class Invitation(models.Model):
    """A link that lets one person sign up. It is deleted when used."""

    class Mail(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        REFUSED = "refused"

    digest = models.CharField(max_length=64, unique=True)
    note = models.CharField("for", max_length=100, help_text="A name to know the invitation by.")
    first_admin = models.BooleanField(default=False)
    expires_at = models.DateTimeField("expires")

    # Of one that the site mails. Its link is made as it is sent, so that no link is ever stored.
    email = models.EmailField(blank=True, default="")
    mail = models.CharField(max_length=8, choices=Mail, blank=True, default="")
    tried_at = models.DateTimeField(null=True)
    problem = models.CharField(max_length=200, blank=True, default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["email"], condition=~Q(email=""), name="one_to_an_address")]

    def __str__(self) -> str:
        return self.email or self.note


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name


class Change(models.Model):
    """A line of the audit log. It holds names and not links, so that it outlives what it tells of."""

    class Area(models.TextChoices):
        MODEL = "model"
        POOL = "pool"
        ACCOUNT = "account"

    at = models.DateTimeField(default=timezone.now, db_index=True)
    actor = models.CharField(max_length=150)
    area = models.CharField("kind", max_length=8, choices=Area)
    subject = models.CharField(max_length=254)
    action = models.CharField(max_length=300)
    # Set where someone changed their own account. Such a line is theirs, and goes with the account.
    owner = models.ForeignKey(User, models.CASCADE, null=True, related_name="own_changes")
    # A form that is sent twice leads to one job, which is logged once.
    job_id = models.UUIDField(null=True, unique=True)

    def __str__(self) -> str:
        return f"{self.subject}: {self.action}"
