from django.contrib.auth.models import User
from django.db import models


class Invitation(models.Model):
    """A link that lets one person sign up. It is deleted when used."""

    digest = models.CharField(max_length=64, unique=True)
    note = models.CharField("for", max_length=100, help_text="A name to know the invitation by.")
    first_admin = models.BooleanField(default=False)
    expires_at = models.DateTimeField("expires")

    def __str__(self) -> str:
        return self.note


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
