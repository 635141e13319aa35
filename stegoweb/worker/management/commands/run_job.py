import os
from argparse import ArgumentParser
from typing import Any

from celery.platforms import set_pdeathsig
from django.core.management.base import BaseCommand

from stegoweb.worker import running


class Command(BaseCommand):
    help = "Runs one queued job at a low priority. The embedded worker trains this way."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        for name in ("job", "worker", "device"):
            parser.add_argument(name)

    def handle(self, *, job: str, worker: str, device: str, **_: Any) -> None:
        set_pdeathsig("SIGKILL")
        if os.name == "posix":
            os.nice(10)
        running.run(job, worker=worker, device=device)
