"""What Django is made of here."""

from pathlib import Path

from .accounts import ACCOUNT_APPS, ACCOUNT_CONTEXT_PROCESSORS, ACCOUNT_MIDDLEWARE

_PACKAGE = Path(__file__).resolve().parent.parent
# A checkout has templates/ and static/ beside the package. The wheel carries them inside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

INSTALLED_APPS = [
    "stegoweb.operations",
    "stegoweb.pages",
    "stegoweb.worker",
    "stegoweb.jobs",
    *ACCOUNT_APPS,
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "servestatic",
    "django.contrib.staticfiles",
    "csp",
]

MIDDLEWARE = [
    "stegoweb.operations.probes.ProbeMiddleware",
    "stegoweb.middleware.ProxyMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "stegoweb.contacts.downloads.DownloadsMiddleware",
    "csp.middleware.CSPMiddleware",
    "stegoweb.middleware.PrivacyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    *ACCOUNT_MIDDLEWARE,
]

ROOT_URLCONF = "stegoweb.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                *ACCOUNT_CONTEXT_PROCESSORS,
            ]
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
# Served straight from the installed packages, so there is no collectstatic step.
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_ALLOW_ALL_ORIGINS = False

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
