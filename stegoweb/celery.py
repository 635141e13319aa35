"""The Celery app, which `celery -A stegoweb worker` finds here."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stegoweb.settings")


def make_app(*, set_as_current: bool) -> Celery:
    celery = Celery("stegoweb", include=["stegoweb.worker.tasks"], set_as_current=set_as_current)
    celery.config_from_object("django.conf:settings", namespace="CELERY")
    return celery


app = make_app(set_as_current=True)
