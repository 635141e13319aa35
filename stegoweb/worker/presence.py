"""A worker's row, by which pages know that someone will run their jobs, and on what."""

import logging
import os
import socket
from collections.abc import Iterable

from django.utils import timezone

import stego
from stegoweb.jobs.models import Worker
from stegoweb.jobs.repeating import Repeater

logger = logging.getLogger(__name__)

BEAT_SECONDS = 3


class Presence:
    def __init__(self) -> None:
        self.row = Worker(name=f"{socket.gethostname()}:{os.getpid()}")
        self.has_left = False
        self._has_compiled = False
        self._beats = Repeater(self.report, BEAT_SECONDS)

    def join(self, queues: Iterable[str]) -> None:
        """Shows as starting while it checks its device and loads the bundled models."""
        self.row.queues = ", ".join(sorted(queues))
        self._beats.start()
        device = stego.best_device()
        try:
            with stego.announcing_compiles(self._log_compiling):
                stego.warm(device)
        except Exception:
            # Jobs that fail with a reason are better than a worker that is starting for ever.
            logger.exception("worker=%s could not load the bundled models", self.row.name)
        self.row.device = device
        Repeater.attempt(self.report)
        logger.info("worker=%s is ready device=%s queues=%s", self.row.name, device, self.row.queues)

    def _log_compiling(self, _: stego.Progress) -> None:
        if not self._has_compiled:
            logger.info("worker=%s is compiling for this processor, which happens only once", self.row.name)
        self._has_compiled = True

    def report(self) -> None:
        self.row.seen_at = timezone.now()
        self.row.save()

    def leave(self) -> None:
        self.has_left = True
        self._beats.stop()
        Worker.objects.filter(pk=self.row.pk).delete()


this_process = Presence()
