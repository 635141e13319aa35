"""The `stegoweb` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def load_settings() -> None:
    """Stops with the setting to fix. Django would report an unknown command, and Celery a traceback."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stegoweb.settings")
    try:
        import stegoweb.settings  # noqa: F401
    except ImproperlyConfigured as error:
        sys.exit(str(error))


def manage() -> None:
    load_settings()
    execute_from_command_line()


def main() -> None:
    """Migrates and serves. With a command's name, such as `stegoweb check --deploy`, it is manage.py."""
    if len(sys.argv) == 1 or sys.argv[1].startswith("-"):
        sys.argv.insert(1, "serve")
    manage()
