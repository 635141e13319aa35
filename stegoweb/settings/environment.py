"""Where the site keeps its data, and the address at which people reach it."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

env = environ.FileAwareEnv()


def text(name: str, default: str = "") -> str:
    """Compose files and shells pass an unset variable as an empty one, and files end in a newline."""
    try:
        return (env.ENVIRON.get(name) or "").strip() or default
    except OSError as error:
        raise ImproperlyConfigured(f"{name}_FILE cannot be read: {error}") from None


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal():
        raise ImproperlyConfigured(f"Set {name} to a whole number, not {value!r}.")
    return int(value)


def switch(name: str, default: bool) -> bool:
    return env.parse_value(text(name, str(default)), bool)


def _origin(url: str) -> str:
    """The address as a browser writes it in the Origin header."""
    try:
        parts = urlsplit(url.lower())
        port = parts.port
    except ValueError as error:
        raise ImproperlyConfigured(f"STEGOWEB_URL is not an address: {error}.") from None
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/") or parts.username:
        raise ImproperlyConfigured("Set STEGOWEB_URL to a scheme and a host with no path, like https://example.org.")
    usual_port = port == {"http": 80, "https": 443}[parts.scheme]
    return f"{parts.scheme}://{parts.netloc.rpartition(':')[0] if usual_port else parts.netloc}"


DEBUG = switch("STEGOWEB_DEBUG", False)
DATA_DIR = Path(text("STEGOWEB_DATA_DIR") or user_data_path("stegoweb")).expanduser().resolve()
try:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
except OSError as _error:
    raise ImproperlyConfigured(f"Set STEGOWEB_DATA_DIR to a folder that can be made: {_error}") from None
if not os.access(DATA_DIR, os.R_OK | os.W_OK | os.X_OK):
    raise ImproperlyConfigured(f"{DATA_DIR} cannot be written to. Make it writable, or change STEGOWEB_DATA_DIR.")

# A connection to PostgreSQL or Redis whose packets go unanswered for this long is dropped and made again.
STALL_SECONDS = number("STEGOWEB_STALL_SECONDS", 10)

HOST = text("STEGOWEB_HOST", "127.0.0.1")
PORT = number("PORT", 8000)
LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
SITE_URL_IS_GIVEN = bool(text("STEGOWEB_URL"))
SITE_URL = _origin(text("STEGOWEB_URL", f"http://127.0.0.1:{PORT}"))
_hostname = urlsplit(SITE_URL).hostname or ""
SITE_HOST = f"[{_hostname}]" if ":" in _hostname else _hostname
SITE_IS_PUBLIC = SITE_HOST not in LOOPBACK_HOSTS
GUESTS_ONLY_REVEAL = text("STEGOWEB_GUESTS").lower() == "reveal"
ALLOW_GUESTS = GUESTS_ONLY_REVEAL or switch("STEGOWEB_GUESTS", not SITE_IS_PUBLIC)
