import logging
import threading
from collections.abc import Callable
from typing import Self

from django.db import connections

logger = logging.getLogger(__name__)


class Repeater:
    """Calls a function at intervals on a thread of its own, through any outage of the database or the broker."""

    def __init__(self, action: Callable[[], object], seconds: float, *, at_once: bool = True) -> None:
        self._action, self._seconds, self._at_once = action, seconds, at_once
        self._stopped = threading.Event()

    def start(self) -> Self:
        threading.Thread(target=self._repeat, name=self._action.__name__, daemon=True).start()
        return self

    def stop(self, *_: object) -> None:
        self._stopped.set()

    __enter__, __exit__ = start, stop

    def _repeat(self) -> None:
        pause = 0 if self._at_once else self._seconds
        while not self._stopped.wait(pause):
            pause = self._seconds
            self.attempt(self._action)

    @staticmethod
    def attempt(action: Callable[[], object]) -> None:
        try:
            action()
        except Exception as error:
            logger.warning("%s failed and will be tried again: %r", action.__name__, error)
        finally:
            connections.close_all()
