import socket
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError, connection
from filelock import FileLock

from stegoweb.jobs.signals import server_started
from stegoweb.operations import storage

MIGRATION_LOCK = 0x57E60


class Command(BaseCommand):
    help = (
        "Migrates the database and serves the site. Settings come from the environment: PORT, STEGOWEB_DATA_DIR, "
        "STEGOWEB_URL, DATABASE_URL, REDIS_URL and others. `stegoweb help` lists the other commands."
    )

    def get_version(self) -> str:
        return version("stegoweb")

    def handle(self, **_: Any) -> None:
        listener = _listen()
        try:
            with _migration_lock():
                call_command("migrate", verbosity=0, interactive=False)
                call_command("createcachetable", verbosity=0)
            storage.write_to_database()
        except (DatabaseError, OSError) as error:
            raise CommandError(
                f"The database cannot be used. Check DATABASE_URL or STEGOWEB_DATA_DIR. {error}"
            ) from None
        self.stdout.write(f"stegoweb is at {settings.SITE_URL}/ and keeps its files in {settings.DATA_DIR}")
        server_started.send(type(self))
        self.stdout.flush()
        # SQLite's stays open: whichever connection closes last syncs and deletes the write-ahead log, which is slow.
        if connection.vendor != "sqlite":
            connection.close()
        config = uvicorn.Config(
            "stegoweb.asgi:application",
            log_config=None,
            access_log=False,  # An address may hold a search of the history, or a one-time link.
            server_header=False,
            forwarded_allow_ips=settings.TRUSTED_PROXIES,
            ws_max_size=1024,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=5,
        )
        try:
            uvicorn.Server(config).run([listener])
        except KeyboardInterrupt:
            self.stdout.write("Stopped.")


def _listen() -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.HOST else socket.AF_INET
    try:
        return socket.create_server((settings.HOST, settings.PORT), family=family)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on port {settings.PORT}. Change PORT or STEGOWEB_HOST. {error}") from None


@contextmanager
def _migration_lock() -> Iterator[None]:
    """Web processes that start together migrate one after another."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            yield
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
