"""The Celery app, which `celery -A stegoweb worker` finds here."""

from celery import Celery

from .serve import load_settings

load_settings()


def make_app(*, set_as_current: bool) -> Celery:
    celery = Celery("stegoweb", include=["stegoweb.worker.tasks"], set_as_current=set_as_current)
    celery.config_from_object("django.conf:settings", namespace="CELERY")
    return celery


app = make_app(set_as_current=True)
