"""Runs a claimed job in a process of its own, which ends with it."""

import subprocess
import sys

from stegoweb.jobs import updates
from stegoweb.jobs.repeating import Repeater

from .running import Attempt

# The child has no channel layer, so its parent tells pages to look at the row.
NEWS_SECONDS = 0.5


def run(attempt: Attempt) -> None:
    """The parent beats for as long as the child lives, so a slow start is not taken for a death."""
    job = attempt.job
    command = [sys.executable, "-P", "-m", "stegoweb", "run_job", str(job.id), str(job.attempts)]

    def pass_on_progress() -> None:
        updates.announce(job.id)

    with attempt.beating(), Repeater(pass_on_progress, NEWS_SECONDS):
        subprocess.run(command, check=False)
    pass_on_progress()
