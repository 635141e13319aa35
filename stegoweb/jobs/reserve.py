"""Disk space that is set aside, so that a secret can be wiped even when the disk is full.

SQLite appends every change to its write-ahead log, so it needs room even to delete.
"""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from shutil import disk_usage
from typing import ParamSpec, TypeVar

from django.db import OperationalError, connection

logger = logging.getLogger(__name__)

SIZE = 4 * 2**20
# Given up a piece at a time, because whatever filled the disk may take each piece afterwards.
PIECE = SIZE // 16

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def path() -> Path:
    return Path(f"{connection.settings_dict['NAME']}-reserve")


def refill() -> None:
    """Waits for twice the room that it needs, so that the reserve never fills the disk itself."""
    if connection.vendor != "sqlite":
        return
    missing = SIZE - _size()
    if missing > 0 and disk_usage(path().parent).free >= 2 * missing:
        with path().open("ab") as file:
            file.write(os.urandom(missing))  # Zeros would take no room on a disk that compresses.


def may_draw(action: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Repeats the action with more room for as long as it meets a full disk and the reserve lasts."""

    @wraps(action)
    def with_room(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        while True:
            try:
                return action(*arguments, **options)
            except OperationalError as error:
                # A transaction that has failed can only be repeated as a whole, by its caller.
                if connection.in_atomic_block or not _is_disk_full(error) or not _size():
                    raise
            logger.warning("The disk is full, so some of the reserve goes to wipe or delete a job.")
            os.truncate(path(), max(0, _size() - PIECE))
            connection.close()

    return with_room


def _is_disk_full(error: OperationalError) -> bool:
    # SQLite reports an I/O error when it cannot grow the index of its log.
    return getattr(error.__cause__, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")


def _size() -> int:
    with suppress(FileNotFoundError):
        return path().stat().st_size
    return 0
