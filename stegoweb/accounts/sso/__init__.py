"""Single sign-on by OpenID Connect, and what follows for accounts that have no password."""

from typing import Any

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.http import HttpRequest

from stegoweb.accounts import keys


def uid_prefix() -> str:
    """Marks the ids that come from the provider that is now set up."""
    return keys.digest(settings.OIDC_ISSUER)


def is_connected(user: Any) -> bool:
    return SocialAccount.objects.filter(user=user, uid__startswith=uid_prefix()).exists()


def has_password(user: Any) -> bool:
    """Whether a password opens this account."""
    return settings.PASSWORDS_ENABLED and user.has_usable_password()


def context(request: HttpRequest) -> dict[str, Any]:
    """For every template. `sso` is the provider's name, if there is one."""
    return {"sso": settings.OIDC_ISSUER and settings.OIDC_NAME, "passwords": settings.PASSWORDS_ENABLED}
