"""An organisation's OpenID Connect provider: Django OAuth Toolkit, which shares no code with allauth.

Run by `harness.Provider`, with the path of a JSON file that gives its port, its one client and its people.
"""

import json
import sys
from pathlib import Path

import django
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from django.conf import settings
from django.core.management import call_command

CONFIG = json.loads(Path(sys.argv[1]).read_text())
KEY = rsa.generate_private_key(public_exponent=65537, key_size=2048)
PAGES = {"registration/login.html": '<form method="post">{% csrf_token %}{{ form }}<button>Log in</button></form>'}

settings.configure(
    SECRET_KEY="a provider on loopback",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF="__main__",
    LOGIN_URL="/login/",
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions", "oauth2_provider"],
    MIGRATION_MODULES=dict.fromkeys(["auth", "contenttypes", "sessions", "oauth2_provider"]),
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(sys.argv[1]).with_suffix(".sqlite3")}},
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "OPTIONS": {"loaders": [("django.template.loaders.locmem.Loader", PAGES)]},
        }
    ],
    OAUTH2_PROVIDER={
        "OIDC_ENABLED": True,
        "OIDC_RSA_PRIVATE_KEY": KEY.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode(),
        "PKCE_REQUIRED": True,
        "SCOPES": {"openid": "Sign in", "profile": "Name", "email": "Address"},
        "OAUTH2_VALIDATOR_CLASS": "__main__.Validator",
    },
)
django.setup()

# These need Django to be set up.
from django.contrib.auth.models import User  # noqa: E402
from django.contrib.auth.views import LoginView  # noqa: E402
from django.urls import include, path  # noqa: E402
from oauth2_provider.models import Application  # noqa: E402
from oauth2_provider.oauth2_validators import OAuth2Validator  # noqa: E402


class Validator(OAuth2Validator):
    def get_additional_claims(self, request):
        return CONFIG["people"][request.user.username]


urlpatterns = [path("login/", LoginView.as_view()), path("o/", include("oauth2_provider.urls"))]

call_command("migrate", run_syncdb=True, verbosity=0)
for name in CONFIG["people"]:
    User.objects.create_user(name, password=CONFIG["password"])
Application.objects.create(
    client_type="confidential",
    authorization_grant_type="authorization-code",
    algorithm="RS256",
    skip_authorization=True,
    **CONFIG["client"],
)
call_command("runserver", f"127.0.0.1:{CONFIG['port']}", use_reloader=False, skip_checks=True)
