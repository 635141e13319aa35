"""Run before the server and every worker start. Each names the setting to fix."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Error, Warning
from django.db import connection

KEY_HINT = "Set STEGOWEB_SECRET_KEY to the output of `openssl rand -hex 32`, the same for every process."


def check_settings(**_: Any) -> list[CheckMessage]:
    return [*_address(), *_services()]


def _address() -> Iterator[CheckMessage]:
    if settings.HOST not in ("127.0.0.1", "localhost", "::1") and not settings.SITE_URL_IS_GIVEN:
        hint = "Set STEGOWEB_URL to the address that people will type."
        yield Error("STEGOWEB_HOST opens the site to other machines.", hint, id="stegoweb.E001")
    if settings.SITE_IS_PUBLIC and settings.DEBUG:
        yield Error("Debug pages would show secrets to the public.", "Unset STEGOWEB_DEBUG.", id="stegoweb.E002")
    if settings.SITE_IS_PUBLIC and not settings.SITE_URL.startswith("https://"):
        hint = "Put the site behind a TLS proxy, and start STEGOWEB_URL with https://."
        yield Warning("Secrets and passphrases will cross the network unencrypted.", hint, id="stegoweb.W001")


def _services() -> Iterator[CheckMessage]:
    if len(settings.SECRET_KEY) < 32:
        yield Error("The secret key is short enough to guess.", KEY_HINT, id="stegoweb.E003")
    if not settings.REDIS_URL:
        return
    if not settings.REDIS_URL.startswith(("redis://", "rediss://")):
        yield Error("That is not Redis's address.", "Set REDIS_URL like redis://host:6379/0.", id="stegoweb.E004")
    if connection.vendor == "sqlite":
        hint = "Set DATABASE_URL, unless every process has the same STEGOWEB_DATA_DIR on one machine."
        yield Warning("Workers on other machines cannot reach SQLite.", hint, id="stegoweb.W002")
    elif settings.SECRET_KEY_IS_GENERATED:
        yield Warning("Each data folder makes its own key, and jobs open under one only.", KEY_HINT, id="stegoweb.W003")
