from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "stegoweb.accounts"
    verbose_name = "People"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from allauth.mfa.signals import authenticator_added

        from stegoweb.jobs.signals import server_started, tidying

        from . import audit, first_admin, invitations, people

        server_started.connect(first_admin.announce)
        tidying.connect(invitations.expire)
        tidying.connect(audit.expire)
        authenticator_added.connect(people.end_weaker_sessions)
        audit.listen()
