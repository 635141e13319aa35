"""The `stegoweb` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def manage() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stegoweb.settings")
    try:
        import stegoweb.settings  # noqa: F401  # Django would report a bad setting as an unknown command.
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line()


def main() -> None:
    """Migrates and serves. With a command's name, such as `stegoweb check --deploy`, it is manage.py."""
    if len(sys.argv) == 1 or sys.argv[1].startswith("-"):
        sys.argv.insert(1, "serve")
    manage()
