"""The Celery app, which `celery -A stegoweb worker` finds here."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stegoweb.settings")

app = Celery("stegoweb", include=["stegoweb.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
