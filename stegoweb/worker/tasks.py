"""The one Celery task, and what `celery -A stegoweb worker` does around it."""

import asyncio
import os
import sys
import threading
from typing import Any

from celery import shared_task, signals
from django.conf import settings
from django.db import connections

from stegoweb.jobs import broker, expiry, updates

from . import running
from .presence import this_process

# How the worker's main process tells the processes that it spawns.
QUEUES_VARIABLE = "STEGOWEB_WORKER_QUEUES"


@shared_task(name=broker.TASK, bind=True)
def run_job(task: Any, job_id: str) -> None:
    # The embedded training worker has a way of its own.
    run = task.app.conf.get("stegoweb_runner", running.run)
    try:
        run(job_id, worker=this_process.row.name, device=this_process.row.device or "cpu")
    finally:
        connections.close_all()


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone if anything listens to this signal."""


@signals.celeryd_after_setup.connect
def note_queues(instance: Any, **_: Any) -> None:
    if not settings.REDIS_URL:
        sys.exit("Set REDIS_URL to run a separate worker. Without it, `stegoweb` runs its own.")
    os.environ[QUEUES_VARIABLE] = " ".join(instance.app.amqp.queues.consume_from)


@signals.worker_process_init.connect
def start_process(**_: Any) -> None:
    if QUEUES_VARIABLE in os.environ:
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, name="updates", daemon=True).start()
        updates.send_from(loop)
        expiry.start()
        this_process.join(os.environ[QUEUES_VARIABLE].split())


@signals.worker_process_shutdown.connect
def stop_process(**_: Any) -> None:
    this_process.leave()
