"""Tells workers that a queue has work. A message holds the queue's name alone, and may be lost or repeated.

There is one message for each job. The worker that gets it takes whichever job is first in line by then.
"""

import logging
from concurrent.futures import ThreadPoolExecutor

from stegoweb.celery import app

from .models import Job

logger = logging.getLogger(__name__)

TASK = "stegoweb.run_job"
# Lets the job's own deadline, which has a message for its owner, come first.
GRACE_SECONDS = 30

# As this process last found it. Recovery looks every two seconds while any job waits.
reachable = True

# No request waits for the broker, however many arrive while it is frozen.
_outbox = ThreadPoolExecutor(1, thread_name_prefix="outbox")


def send(job: Job) -> None:
    _outbox.submit(_publish, str(job.id), str(job.queue), job.time_limit + GRACE_SECONDS)


def _publish(job_id: str, queue: str, time_limit: int) -> None:
    try:
        app.send_task(TASK, [queue], queue=queue, time_limit=time_limit)
    except Exception as error:
        logger.warning("job=%s did not reach the broker and will be sent again: %r", job_id, error)


def length(queue: str) -> int:
    global reachable
    try:
        with app.pool.acquire(block=True, timeout=2) as connection:
            waiting = connection.default_channel.queue_declare(queue).message_count
    except Exception as error:
        if reachable:
            logger.warning("The broker cannot be reached. Check REDIS_URL: %s", error)
        reachable = False
        raise
    reachable = True
    return waiting
