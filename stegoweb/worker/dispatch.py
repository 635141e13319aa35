"""What a free worker does when it hears that a queue has work."""

from django.conf import settings

from stegoweb.jobs import turns
from stegoweb.jobs.models import MAX_ATTEMPTS, Job, Kind, Queue

from . import batch, child, holding, running


def run_next(queue: str, *, worker: str, device: str) -> None:
    """Runs or starts the first job in line that no other worker has claimed meanwhile."""
    for job_id in turns.line(queue):
        if holding.hold_for_download(job_id, worker=worker):
            continue
        # A worker that dies costs all its jobs a try. The last is made alone, so only the job that is to blame fails.
        is_last_try = Job.objects.filter(pk=job_id, attempts__gte=MAX_ATTEMPTS - 1).exists()
        if is_last_try:
            batch.finish()
        attempt = running.claim(job_id, worker=worker, device=device)
        if attempt is None:
            continue
        if queue == Queue.TRAINING and not settings.REDIS_URL:
            # In the web process, training would compete with pages and hides for the interpreter
            # lock, and keep its memory for ever.
            child.run(attempt)
        elif not is_last_try and (queue == Queue.GPU or attempt.job.kind == Kind.REVEAL):  # any reveal may try an LLM
            batch.start(attempt)
        else:
            running.run_here(attempt)
        return
