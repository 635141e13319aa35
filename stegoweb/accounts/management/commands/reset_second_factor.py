from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError

from stegoweb.accounts import audit, people


class Command(BaseCommand):
    help = "Removes someone's authenticator app, passkeys and recovery codes, and signs them out."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **_: Any) -> None:
        user = User.objects.filter(username__iexact=name).first()
        if user is None:
            raise CommandError(f"No account is called {name!r}.")
        people.reset_second_factor(user, by=audit.OPERATOR)
        self.stdout.write(f"{user} now has no second factor.")
