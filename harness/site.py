"""The product's own commands, started as an operator would start them."""

import os
import secrets
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import httpx

from .processes import Process, free_port
from .services import Postgres, Redis

PROGRAMS = Path(sys.executable).parent
# Every visitor comes from one address here.
NO_LIMITS = {"STEGOWEB_JOBS_PER_MINUTE": "100000", "STEGOWEB_OPEN_JOBS": "100000"}


def environment(**settings: Any) -> dict[str, str]:
    """This process's environment without its settings for the site, and with these."""
    theirs = ("STEGOWEB_", "DJANGO_", "CELERY_", "DATABASE_URL", "REDIS_URL", "PORT")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
    return (
        kept
        | {"PATH": f"{PROGRAMS}{os.pathsep}{kept['PATH']}"}
        | {name: str(value) for name, value in settings.items()}
    )


class Product(Process):
    def __init__(self, command: Sequence[Any], folder: Path, **settings: Any) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.data = folder / "data"
        self.env = environment(**{"STEGOWEB_DATA_DIR": self.data, **NO_LIMITS, **settings})
        super().__init__(command, folder / "output.log", env=self.env, cwd=folder)

    def manage(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(["stegoweb", *arguments], capture_output=True, text=True, check=False, **self.options)

    def shell(self, code: str) -> str:
        """Runs Python with this site's settings and models, and returns what it printed."""
        result = self.manage("shell", "--verbosity=0", "--command", code)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()


class Site(Product):
    """`stegoweb`. Without REDIS_URL, it is ready when its own worker is."""

    def __init__(self, folder: Path, command: Sequence[Any] = ("stegoweb",), **settings: Any) -> None:
        self.port = settings.setdefault("PORT", free_port())
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__(command, folder, **settings)

    def ready(self) -> bool:
        try:
            response = httpx.get(f"{self.url}/readyz", trust_env=False, verify=False)
        except httpx.TransportError:
            return False
        return response.is_success and ("REDIS_URL" in self.env or "is ready" in self.log(this_run=True))


class Worker(Product):
    def __init__(
        self, folder: Path, command: Sequence[Any] = ("celery", "-A", "stegoweb", "worker"), **settings: Any
    ) -> None:
        super().__init__(command, folder, **settings)

    def ready(self) -> bool:
        return "is ready" in self.log(this_run=True)


class Cluster:
    """Web processes and workers that share Redis and PostgreSQL, and no folder."""

    def __init__(self, folder: Path, *, webs: int = 2, workers: int = 2, **settings: Any) -> None:
        self.folder = folder
        self.redis, self.postgres = Redis(folder), Postgres(folder)
        shared = {"REDIS_URL": self.redis.url, "DATABASE_URL": self.postgres.url}
        self.settings = {**shared, "STEGOWEB_SECRET_KEY": secrets.token_hex(32), **settings}
        self.webs = [Site(folder / f"web{n}", **self.settings) for n in range(webs)]
        self.workers = [Worker(folder / f"worker{n}", **self.settings) for n in range(workers)]

    def log(self) -> str:
        return "".join(process.log() for process in (*self.webs, *self.workers))

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(self.postgres)
            stack.enter_context(self.redis)
            # All at once, as after a reboot.
            for process in (*self.webs, *self.workers):
                stack.callback(process.launch().stop)
            for process in (*self.webs, *self.workers):
                process.wait_until_ready()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()
