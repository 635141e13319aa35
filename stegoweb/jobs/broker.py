"""Tells workers which rows to look at. A message holds a job's id alone, and may be lost or repeated."""

import logging

from stegoweb.celery import app

from .models import Job

logger = logging.getLogger(__name__)

TASK = "stegoweb.run_job"
# Lets the job's own deadline, which has a message for its owner, come first.
GRACE_SECONDS = 30


def send(job: Job) -> None:
    try:
        app.send_task(TASK, [str(job.id)], queue=job.queue, time_limit=job.time_limit + GRACE_SECONDS)
    except Exception as error:
        logger.warning("job=%s could not reach the broker and will be sent again: %s", job.id, error)


def length(queue: str) -> int:
    with app.pool.acquire(block=True) as connection:
        return connection.default_channel.queue_declare(queue).message_count
