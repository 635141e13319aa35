"""A hide whose model is not on this machine waits for its download, and keeps no worker meanwhile."""

import logging
import threading
from typing import Any
from uuid import UUID

from django.db import connections, transaction

from stegoweb.catalog.downloads import is_here
from stegoweb.catalog.models import LanguageModel
from stegoweb.jobs import broker, downloads, ending, status, turns, updates
from stegoweb.jobs.models import Job, Kind, State

from . import child, running

logger = logging.getLogger(__name__)


def hold_for_download(job_id: UUID, *, worker: str) -> bool:
    """Takes the job out of line if it is a hide or an edit whose model is missing. Returns whether it is."""
    hide = turns.ready().filter(pk=job_id, kind__in=[Kind.HIDE, Kind.EDIT])
    entry = LanguageModel.objects.filter(name__in=hide.values("model_name")).first()
    if entry is None or is_here(entry):
        return False
    with transaction.atomic():
        download = downloads.queue(entry)
        # The site has had the model, so the training worker's machine may have it still, and would
        # download nothing. This machine then fetches its own copy, beside its other jobs.
        attempt = running.claim(download.id, worker=worker, device="cpu") if entry.installed else None
        download.refresh_from_db()
        hide.update(progress=_shown(download, entry.name))
    if attempt is not None:
        threading.Thread(target=_download, args=[attempt], name="download", daemon=True).start()
    logger.info("job=%s waits for download=%s", job_id, download.id)
    updates.announce(job_id)
    return True


def _download(attempt: running.Attempt) -> None:
    try:
        child.run(attempt)
    finally:
        connections.close_all()


def follow_downloads() -> None:
    """Passes each download's progress, and then its end, on to the hides that wait for it."""
    for job in turns.held().defer("sealed_input"):
        download_id = job.progress[turns.AWAITED]
        row = turns.held().filter(pk=job.pk, **{f"progress__{turns.AWAITED}": download_id})
        download = Job.objects.filter(pk=download_id).first()
        if download is None or download.state == State.CANCELLED:
            message = f"An admin stopped the download of {job.model_name}. Try again, or choose another method."
            ending.fail(job, row, "download_cancelled", message)
        elif download.state == State.FAILED:
            # The download's own error is advice for an admin, and may name the server's folders.
            message = (
                f"The site could not download {job.model_name}. Try again later, or choose another method. "
                "An admin can see why under Training."
            )
            ending.fail(job, row, "download_failed", message)
        elif download.state == State.SUCCEEDED:
            if row.update(progress={}):
                updates.announce(job.id)
                broker.send(job)
        elif (shown := _shown(download, job.model_name)) != job.progress and row.update(progress=shown):
            updates.announce(job.id)


def _shown(download: Job, model_name: str) -> dict[str, Any]:
    now = status.snapshot(download)
    if download.state == State.QUEUED:
        detail = f"The download of {model_name} has not started. {now['stage']}"
    else:
        detail = ": ".join(filter(None, [now["stage"], now["detail"]]))
    return {
        turns.AWAITED: str(download.id),
        "stage": "Waiting for the model",
        "fraction": now["fraction"],
        "detail": detail,
    }
