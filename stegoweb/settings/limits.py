"""How much one request, one job and one person may ask for."""

from django.core.exceptions import ImproperlyConfigured

from stego import limits

from .environment import number, text

JOBS_PER_MINUTE = number("STEGOWEB_JOBS_PER_MINUTE", 30)
OPEN_JOBS_PER_OWNER = number("STEGOWEB_OPEN_JOBS", 5)
BATCH_JOBS = max(1, number("STEGOWEB_BATCH_JOBS", 16))  # that one worker runs side by side
JOB_SECONDS = number("STEGOWEB_JOB_SECONDS", 30 * 60)
TRAINING_SECONDS = number("STEGOWEB_TRAINING_SECONDS", 24 * 60 * 60)

HISTORY_DAYS = number("STEGOWEB_HISTORY_DAYS", 0) if text("STEGOWEB_HISTORY_DAYS") else None
# Zero could mean "for ever" or "not at all", and the wrong guess would delete everyone's history.
if HISTORY_DAYS is not None and not 1 <= HISTORY_DAYS <= 36_500:
    raise ImproperlyConfigured("Set STEGOWEB_HISTORY_DAYS to between 1 and 36500, or unset it for no limit.")

# A form sends a byte as up to three, and the longest paste may come with the longest serial.
REQUEST_BYTES = 4 * limits.PASTE_BYTES
STAFF_UPLOAD_BYTES = limits.MODEL_BYTES + REQUEST_BYTES
DATA_UPLOAD_MAX_MEMORY_SIZE = REQUEST_BYTES
# Django spools a larger body to disk, where a secret must never land.
FILE_UPLOAD_MAX_MEMORY_SIZE = REQUEST_BYTES
