"""Whether the site can still save things. Reading goes on working on a full disk or a read-only replica."""

import logging
import tempfile

from django.conf import settings
from django.db import Error as DatabaseError
from django.utils import timezone

from stegoweb.jobs.models import Allowance

logger = logging.getLogger(__name__)

# Room for one job with the longest secret.
PROBE_BYTES = 256 * 1024


def disk_takes_writes() -> bool:
    try:
        with tempfile.TemporaryFile(dir=settings.DATA_DIR) as file:
            file.write(bytes(PROBE_BYTES))
    except OSError as error:
        logger.warning("STEGOWEB_DATA_DIR cannot be written to: %r", error)
        return False
    return True


def write_to_database() -> None:
    """The write with which every job begins, for a key that is nobody's."""
    Allowance(key="probe", since=timezone.now()).save()


def database_takes_writes() -> bool:
    try:
        write_to_database()
    except DatabaseError as error:
        logger.warning("The database cannot be written to: %r", error)
        return False
    return True
