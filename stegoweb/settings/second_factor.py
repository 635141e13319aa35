"""Authenticator apps, passkeys and recovery codes."""

from django.core.exceptions import ImproperlyConfigured

from .environment import SITE_HOST, SITE_IS_PUBLIC, text

SECOND_FACTOR = text("STEGOWEB_SECOND_FACTOR", "optional").lower()
if SECOND_FACTOR not in ("optional", "admins", "everyone"):
    raise ImproperlyConfigured("Set STEGOWEB_SECOND_FACTOR to optional, admins or everyone.")

MFA_SUPPORTED_TYPES = ["totp", "webauthn", "recovery_codes"]
MFA_ADAPTER = "stegoweb.accounts.second_factor.adapter.Adapter"
MFA_FORMS = {
    "authenticate": "stegoweb.accounts.second_factor.forms.CodeForm",
    "activate_totp": "stegoweb.accounts.second_factor.forms.AddAppForm",
    "add_webauthn": "stegoweb.accounts.second_factor.forms.AddPasskeyForm",
}
MFA_TOTP_ISSUER = SITE_HOST if SITE_IS_PUBLIC else "stegoweb"
# A code that changed while it was being typed still counts.
MFA_TOTP_TOLERANCE = 1
# allauth fears that such an account could hold someone else's address. Here an unconfirmed address holds nothing.
MFA_ALLOW_UNVERIFIED_EMAIL = True
