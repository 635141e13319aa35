"""Single sign-on through one OpenID Connect provider."""

from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from .environment import LOOPBACK_HOSTS, switch, text

# Providers show either the issuer or the address of its configuration.
OIDC_ISSUER = text("STEGOWEB_OIDC_ISSUER").removesuffix("/.well-known/openid-configuration").rstrip("/")
OIDC_NAME = text("STEGOWEB_OIDC_NAME", "single sign-on")
OIDC_DOMAINS = [name.lstrip("@") for name in text("STEGOWEB_OIDC_DOMAINS").lower().replace(",", " ").split()]
OIDC_PROVIDER_ID = "sso"
PASSWORDS_ENABLED = switch("STEGOWEB_PASSWORDS", True)

SOCIALACCOUNT_ADAPTER = "stegoweb.accounts.sso.adapter.Adapter"
SOCIALACCOUNT_EMAIL_VERIFICATION = "none"
SOCIALACCOUNT_EMAIL_AUTHENTICATION_AUTO_CONNECT = True
SOCIALACCOUNT_PROVIDERS: dict[str, Any] = {}

if OIDC_ISSUER:
    _client_id, _secret = text("STEGOWEB_OIDC_CLIENT_ID"), text("STEGOWEB_OIDC_CLIENT_SECRET")
    if not (_client_id and _secret):
        raise ImproperlyConfigured("Set STEGOWEB_OIDC_CLIENT_ID and STEGOWEB_OIDC_CLIENT_SECRET as the provider gave.")
    # allauth believes an ID token because it came from the provider over TLS.
    _is_local = OIDC_ISSUER.startswith("http://") and urlsplit(OIDC_ISSUER).hostname in LOOPBACK_HOSTS
    if not (OIDC_ISSUER.startswith("https://") or _is_local):
        raise ImproperlyConfigured("Start STEGOWEB_OIDC_ISSUER with https://.")
    _app = {
        "provider_id": OIDC_PROVIDER_ID,
        "name": OIDC_NAME,
        "client_id": _client_id,
        "secret": _secret,
        "settings": {"server_url": OIDC_ISSUER, "oauth_pkce_enabled": True},
    }
    SOCIALACCOUNT_PROVIDERS["openid_connect"] = {"APPS": [_app]}
elif not PASSWORDS_ENABLED:
    raise ImproperlyConfigured("With STEGOWEB_PASSWORDS off, nobody can sign in. Set STEGOWEB_OIDC_ISSUER too.")
