from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class JobsConfig(AppConfig):
    name = "stegoweb.jobs"

    def ready(self) -> None:
        from .admission import forget_addresses
        from .retention import adopt_guest_jobs
        from .signals import tidying

        user_logged_in.connect(adopt_guest_jobs)
        tidying.connect(forget_addresses)
