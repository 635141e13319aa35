"""A program in the background that can be stopped, killed, frozen and started again."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

T = TypeVar("T")

# On a new machine, the first start compiles the models' kernels.
START_SECONDS = 240

_port_holders: list[socket.socket] = []


class Missing(Exception):
    """A program is not installed. A test that raises this is skipped."""


def find(name: str, *folders: str | Path) -> str:
    path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))
    if path is None:
        raise Missing(f"{name} is not installed")
    return path


def free_port() -> int:
    """A port that no other process is given while this one lives, so that test runs can go on side by side."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    # Only Linux lets a server listen on a port that another socket has bound.
    if sys.platform == "linux":
        _port_holders.append(holder)
    else:
        holder.close()
    return port


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for(condition: Callable[[], T], seconds: float = 60, what: str = "") -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what or condition}")
        time.sleep(0.05)
    return result


class Process:
    stop_signal = signal.SIGTERM

    def __init__(self, command: Sequence[Any], log_path: Path, **options: Any) -> None:
        self.command, self.log_path, self.options = [str(word) for word in command], log_path, options
        self.popen: subprocess.Popen[bytes] | None = None
        self._log_start = 0

    def ready(self) -> bool:
        return True

    def launch(self) -> Self:
        with self.log_path.open("ab") as log:
            self._log_start = log.tell()
            # A group of its own, so that a signal reaches its children and nothing else.
            self.popen = subprocess.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, process_group=0, **self.options
            )
        return self

    def wait_until_ready(self) -> Self:
        try:
            wait_for(lambda: not self.running or self.ready(), START_SECONDS, self.command[0])
            assert self.running, "It stopped."
        except BaseException as error:
            self.kill()
            error.add_note(self.log())
            raise
        return self

    def start(self) -> Self:
        return self.launch().wait_until_ready()

    @property
    def running(self) -> bool:
        return self.popen is not None and self.popen.poll() is None

    def log(self, *, this_run: bool = False) -> str:
        return self.log_path.read_bytes()[self._log_start if this_run else 0 :].decode(errors="replace")

    def signal(self, number: int) -> None:
        if self.popen is not None:
            with suppress(ProcessLookupError):
                os.killpg(self.popen.pid, number)

    def kill(self) -> None:
        self.signal(signal.SIGKILL)
        if self.popen is not None:
            self.popen.wait()
            self.popen = None

    def stop(self, *_: object) -> None:
        if self.popen is not None:
            self.signal(signal.SIGCONT)
            self.popen.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self.popen.wait(10)
        self.kill()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()
