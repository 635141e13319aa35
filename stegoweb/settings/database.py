"""SQLite in the data folder, or the PostgreSQL that DATABASE_URL names."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured

from .environment import DATA_DIR, STALL_SECONDS, env, number, text

_database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "stegoweb.sqlite3")}
if _url := text("DATABASE_URL"):
    # django-environ would print the password in its warning about any other scheme.
    if not _url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured("Set DATABASE_URL like postgres://user:password@host/name, or unset it.")
    _database = env.db_url_config(_url)

if _database["ENGINE"] == "django.db.backends.sqlite3":
    _database["OPTIONS"] = {
        # Without these, the worker's thread and the server's meet "database is locked".
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        # secure_delete zeroes what is wiped; jobs.expiry then empties the write-ahead log.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
    }
else:
    # Under ASGI each request has a thread of its own, so only a pool reuses connections.
    _pool = {"min_size": 1, "max_size": number("STEGOWEB_DATABASE_CONNECTIONS", 10), "timeout": 4}
    # Otherwise its pauses between tries keep doubling, and outlast an outage by minutes.
    _pool["reconnect_timeout"] = 4
    # Otherwise a query on a connection that a firewall or a failover has cut waits for a quarter of an hour or more.
    _keepalive = {
        "keepalives_idle": max(1, STALL_SECONDS // 2),
        "keepalives_interval": 1,
        "tcp_user_timeout": STALL_SECONDS * 1000,
    }
    _database["OPTIONS"] = {"pool": _pool, "connect_timeout": 3, **_keepalive, **_database.get("OPTIONS", {})}
    _database["CONN_HEALTH_CHECKS"] = True

DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Not Redis: the sign-in limits kept here must hold while Redis is down.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
