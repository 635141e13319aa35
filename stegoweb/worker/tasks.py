"""The one Celery task, and what `celery -A stegoweb worker` does around it."""

import asyncio
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import billiard
from celery import shared_task, signals
from celery.concurrency import prefork
from celery.worker import state
from django.conf import settings
from django.db import connections

from stegoweb.jobs import broker, expiry, updates
from stegoweb.jobs.repeating import Repeater

from . import batch, dispatch
from .presence import this_process

logger = logging.getLogger(__name__)

WATCH_SECONDS = 5
# How the worker's main process tells the processes that it spawns.
QUEUES_VARIABLE = "STEGOWEB_WORKER_QUEUES"


@shared_task(name=broker.TASK)
def run_job(queue: str) -> None:
    if this_process.has_left:
        return
    try:
        with _outlasting_sigterm():
            dispatch.run_next(queue, worker=this_process.row.name, device=this_process.row.device or "cpu")
    finally:
        connections.close_all()


def _is_pool_process() -> bool:
    return bool(billiard.current_process().daemon)


@contextmanager
def _outlasting_sigterm() -> Iterator[None]:
    """systemd signals every process of a service. The main one waits for the job, but a pool's process would exit."""
    if not _is_pool_process():
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda *_: None)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone if anything listens to this signal."""


@signals.celeryd_after_setup.connect
def start_main_process(instance: Any, **_: Any) -> None:
    if not settings.REDIS_URL:
        sys.exit("Set REDIS_URL to run a separate worker. Without it, `stegoweb` runs its own.")
    os.environ[QUEUES_VARIABLE] = " ".join(instance.app.amqp.queues.consume_from)
    if not issubclass(instance.pool_cls, prefork.TaskPool):
        # With `-P threads` or `-P solo` there is no other process.
        signals.worker_shutdown.connect(stop_process)
        start_process()


@signals.worker_ready.connect
def let_cold_shutdown_kill(sender: Any, **_: Any) -> None:
    """On SIGQUIT or a second Ctrl-C, Celery ends jobs with SIGTERM, which they would outlast."""
    pool = sender.pool
    if not isinstance(pool, prefork.TaskPool):
        return
    terminate, stop = pool.terminate_job, pool.on_stop

    def stop_pool() -> None:
        """A batch outlives the tasks that started its jobs, so Celery may take its process for an idle one."""
        if state.should_terminate and pool._pool:
            for pid in pool.info["processes"]:
                pool.terminate_job(pid)
        stop()

    pool.terminate_job = lambda pid, _=None: terminate(pid, signal.SIGKILL)
    pool.on_stop = stop_pool


@signals.worker_process_init.connect
def start_process(**_: Any) -> None:
    if QUEUES_VARIABLE in os.environ:
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, name="updates", daemon=True).start()
        updates.send_from(loop)
        expiry.start()
        this_process.join(os.environ[QUEUES_VARIABLE].split())
        if _is_pool_process():
            Repeater(_die_if_hung, WATCH_SECONDS).start()


def _die_if_hung() -> None:
    """As Celery does to a task that hangs. It starts another process, and recovery queues the other jobs again."""
    if batch.has_hung():
        logger.error("worker=%s restarts, because a job did not stop at its time limit", this_process.row.name)
        os.kill(os.getpid(), signal.SIGKILL)


@signals.worker_process_shutdown.connect
def stop_process(**_: Any) -> None:
    if not state.should_terminate:
        with _outlasting_sigterm():
            batch.finish()
    this_process.leave()
