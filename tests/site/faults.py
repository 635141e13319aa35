"""Jobs to interrupt, and work that misbehaves on purpose. Real workers import it when PYTHONPATH is the checkout."""

import base64
import os
import random
import signal
import time
from pathlib import Path

import harness
from stego import Progress

IMPORTABLE = {"PYTHONPATH": Path(__file__).parents[2]}
PASSPHRASE = "plum river lantern"
# Random, because English would compress, and be hidden too quickly to interrupt.
LONG_SECRET = base64.b64encode(random.Random(0).randbytes(300)).decode()
MANY_CANDIDATES = 20  # With so many, that secret is a few seconds' work, whatever the default is.


def submit(visitor, secret="Meet at nine.", **options):
    return visitor.submit("/", secret=secret, passphrase=PASSPHRASE, **options)


def submit_long(visitor):
    return submit(visitor, LONG_SECRET, candidates=MANY_CANDIDATES)


def submit_and_interrupt(visitor):
    """Returns while the job is running."""
    job = submit_long(visitor)
    harness.wait_for(lambda: visitor.status(job)["state"] == "running")
    return job


def kill_the_worker(**_):
    os.kill(os.getpid(), signal.SIGKILL)


def spin(*, progress, **_):
    """Holds the interpreter, as counting a corpus's words does, until it is cancelled."""
    print(f"Spinning in process {os.getpid()} at niceness {os.nice(0)}", flush=True)
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        progress(Progress("Spinning"))


def start(site, name):
    """Queues one of these as a member of staff would queue training, and returns the job's id."""
    return site.shell(f"""
from stegoweb.jobs import owners, services
from tests.site import faults
print(services.start_work(owner=owners.Owner(), work=faults.{name}, label="", arguments={{}}).id)
""")


def await_file(*, progress, path, **_):
    def is_there():
        progress(Progress("Waiting"))
        return Path(path).exists()

    harness.wait_for(is_there, 120)


def start_batch(site, path, count):
    """Queues jobs that a worker runs side by side, as it does an LLM's, until the file is there. Returns their ids."""
    return site.shell(f"""
from stegoweb.jobs import models, owners, starting
for _ in range({count}):
    job = models.Job(kind="work", queue="gpu")
    work = {{"work": "tests.site.faults.await_file", "arguments": {{"path": {str(path)!r}}}}}
    print(starting._submit(job, owners.Owner(), work).id)
""").split()
