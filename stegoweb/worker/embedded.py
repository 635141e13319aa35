"""Without Redis: real Celery workers on threads of the web process."""

import subprocess
import sys
import threading
from typing import Any
from uuid import UUID

from stegoweb.celery import make_app
from stegoweb.jobs import updates
from stegoweb.jobs.models import Queue
from stegoweb.jobs.repeating import Repeater

from .presence import this_process


def start() -> None:
    threading.Thread(target=_start_workers, name="worker", daemon=True).start()


def _start_workers() -> None:
    this_process.join(Queue.values)
    _start_worker(["cpu", "gpu"])
    _start_worker(["training"], stegoweb_runner=_run_apart)


def _start_worker(queues: list[str], **configuration: Any) -> None:
    # The choice of queues belongs to an app, so each worker has its own.
    app = make_app(set_as_current=False)
    app.conf.update(configuration)
    worker = app.WorkController(pool_cls="solo", queues=queues, without_gossip=True, without_mingle=True)
    threading.Thread(target=worker.start, name=f"worker-{queues[0]}", daemon=True).start()


def _run_apart(job_id: str, *, worker: str, device: str) -> None:
    """In this process, training would compete with hides for the interpreter lock, and keep its memory for ever."""

    def pass_on_progress() -> None:
        updates.announce(UUID(job_id))

    with Repeater(pass_on_progress, 0.5):
        subprocess.run([sys.executable, "-P", "-m", "stegoweb", "run_job", job_id, worker, device], check=False)
    pass_on_progress()
