from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class JobsConfig(AppConfig):
    name = "stegoweb.jobs"

    def ready(self) -> None:
        from .services import adopt_guest_jobs

        user_logged_in.connect(adopt_guest_jobs)
