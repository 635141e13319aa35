"""Without Redis: real Celery workers on threads of the web process."""

import threading

from stegoweb.celery import make_app
from stegoweb.jobs.models import Queue

from . import recovery
from .presence import this_process


def start() -> None:
    threading.Thread(target=_start_workers, name="worker", daemon=True).start()


def stop() -> None:
    """The workers' threads end with the process, so their jobs go back in line for its next start."""
    this_process.leave()
    recovery.hand_back(this_process.row.name)


def _start_workers() -> None:
    this_process.join(Queue.values)
    _start_worker([Queue.CPU.value, Queue.GPU.value])
    _start_worker([Queue.TRAINING.value])


def _start_worker(queues: list[str]) -> None:
    # The choice of queues belongs to an app, so each worker has its own.
    app = make_app(set_as_current=False)
    worker = app.WorkController(pool_cls="solo", queues=queues, without_gossip=True, without_mingle=True)
    threading.Thread(target=worker.start, name=f"worker-{queues[0]}", daemon=True).start()
