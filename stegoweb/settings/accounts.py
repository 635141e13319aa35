"""Signing up, signing in, and mail."""

from .environment import SITE_HOST, SITE_IS_PUBLIC, env, switch, text

ACCOUNT_APPS = [
    "stegoweb.accounts",
    "stegoweb.api",
    "stegoweb.catalog",
    "stegoweb.history",
    "stegoweb.panel",
    "stegoweb.panel.apps.SiteConfig",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "ninja",
]
ACCOUNT_MIDDLEWARE = [
    "allauth.account.middleware.AccountMiddleware",
    "stegoweb.accounts.middleware.SecondFactorMiddleware",
    "stegoweb.accounts.middleware.InterruptedPostMiddleware",
    "stegoweb.api.middleware.JsonErrorMiddleware",
]
ACCOUNT_CONTEXT_PROCESSORS = ["stegoweb.accounts.sso.context"]

ACCOUNT_SIGNUP_ENABLED = switch("STEGOWEB_SIGNUP", not SITE_IS_PUBLIC)

MAIL_ENABLED = bool(text("EMAIL_URL"))
if MAIL_ENABLED:
    vars().update(env.email_url_config(text("EMAIL_URL")))
    DEFAULT_FROM_EMAIL = text("STEGOWEB_MAIL_FROM", f"stegoweb@{SITE_HOST}")
    EMAIL_TIMEOUT = 10

AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"

ACCOUNT_ADAPTER = "stegoweb.accounts.adapter.Adapter"
ACCOUNT_FORMS = {
    "login": "stegoweb.accounts.forms.LoginForm",
    "signup": "stegoweb.accounts.forms.SignupForm",
    "change_password": "stegoweb.accounts.forms.ChangePasswordForm",
    "reset_password": "stegoweb.accounts.forms.ResetPasswordForm",
    "reset_password_from_key": "stegoweb.accounts.forms.ResetPasswordKeyForm",
    "add_email": "stegoweb.accounts.forms.AddEmailForm",
    "reauthenticate": "stegoweb.accounts.forms.ReauthenticateForm",
}
# An address is only good for resetting a password, so none is asked for without mail.
ACCOUNT_SIGNUP_FIELDS = ["username*", *(["email"] if MAIL_ENABLED else []), "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "optional" if MAIL_ENABLED else "none"
ACCOUNT_CHANGE_EMAIL = True
# An address can reset the password, so an open browser must not be enough to change it.
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_REAUTHENTICATION_METHODS = {"password"}
# Lets several accounts claim an address until one confirms it, so nobody can squat on another's.
ACCOUNT_PREVENT_ENUMERATION = "strict"
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_RATE_LIMITS = {
    "login": "30/m/ip",
    "login_failed": "10/m/ip,5/5m/key",
    "signup": "10/m/ip",
    "confirm_email": "3/10m/key",
}
