from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "stegoweb.accounts"
    verbose_name = "People"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from stegoweb.jobs.signals import server_started, tidying

        from . import first_admin, invitations

        server_started.connect(first_admin.announce)
        tidying.connect(invitations.expire)
