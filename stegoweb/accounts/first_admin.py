"""There is no default password: whoever can read the server's output makes the first admin."""

from django.contrib.auth.models import User

from . import audit, invitations


def link() -> str | None:
    return None if invitations.admin_exists() else invitations.create(note="First admin", first_admin=True)


def announce(**_: object) -> None:
    if address := link():
        print(f"No admin yet. This link makes one, once: {address}", flush=True)


def promote(user: User) -> None:
    user.is_staff = user.is_superuser = True
    user.save(update_fields=["is_staff", "is_superuser"])
    audit.account(user, user, "Became the first admin")
