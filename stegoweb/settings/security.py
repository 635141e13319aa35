"""The secret key, and what follows from the site's address: hosts, origins, cookies and headers."""

import secrets
from wsgiref.headers import Headers

from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from .environment import DATA_DIR, LOOPBACK_HOSTS, PORT, SITE_HOST, SITE_IS_PUBLIC, SITE_URL, text


def _generated_key() -> str:
    path = DATA_DIR / "secret-key"
    try:
        with FileLock(path.with_suffix(".lock")):
            if not path.exists() or not path.stat().st_size:
                path.touch(mode=0o600)
                path.write_text(secrets.token_urlsafe(48))
            return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"The site's key cannot be kept in STEGOWEB_DATA_DIR: {error}") from None


SECRET_KEY_IS_GENERATED = not text("STEGOWEB_SECRET_KEY")
SECRET_KEY = text("STEGOWEB_SECRET_KEY") or _generated_key()
SECRET_KEY_FALLBACKS = text("STEGOWEB_OLD_SECRET_KEYS").split()

ALLOWED_HOSTS = [SITE_HOST] if SITE_IS_PUBLIC else LOOPBACK_HOSTS
# Websockets are held to these too. They are exact, because Channels' host check accepts any port.
CSRF_TRUSTED_ORIGINS = [SITE_URL]
if not SITE_IS_PUBLIC:
    CSRF_TRUSTED_ORIGINS += [SITE_URL.replace(SITE_HOST, host) for host in LOOPBACK_HOSTS]
    CSRF_TRUSTED_ORIGINS += [f"http://{host}:{PORT}" for host in LOOPBACK_HOSTS]

# Whose X-Forwarded-For and X-Forwarded-Proto to believe.
TRUSTED_PROXIES = text("STEGOWEB_PROXIES", "127.0.0.1,::1")
METRICS_TOKEN = text("STEGOWEB_METRICS_TOKEN")

_https = SITE_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if _https else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _https
SECURE_REFERRER_POLICY = "no-referrer"
# Cookies ignore ports, so the default names would clash with other Django sites on localhost.
SESSION_COOKIE_NAME = "stegoweb_session"
CSRF_COOKIE_NAME = "stegoweb_csrf"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "data:"],
        "connect-src": [SELF],
        "worker-src": [SELF],
        "manifest-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

# A worker obeys the policy that comes with its own script, and not the page's. So only the one that seals may run
# WebAssembly, which Argon2id needs.
_SEALING_POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'"


def _add_worker_policy(headers: Headers, _path: str, url: str) -> None:
    if url.endswith("/sealing/worker.js"):
        headers["Content-Security-Policy"] = _SEALING_POLICY


SERVESTATIC_ADD_HEADERS_FUNCTION = _add_worker_policy
