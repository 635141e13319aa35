import os
from argparse import ArgumentParser
from typing import Any

from celery.platforms import set_pdeathsig
from django.core.management.base import BaseCommand

from stegoweb.jobs.models import Job, State
from stegoweb.worker.running import Attempt


class Command(BaseCommand):
    help = "Does the work of a job that a worker has claimed, at a low priority. Only workers call it."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job_id")
        parser.add_argument("attempt", type=int)

    def handle(self, *, job_id: str, attempt: int, **_: Any) -> None:
        set_pdeathsig("SIGKILL")
        if os.name == "posix":
            os.nice(10)
        if job := Job.objects.filter(pk=job_id, state=State.RUNNING, attempts=attempt).first():
            Attempt(job).run(job.device)
