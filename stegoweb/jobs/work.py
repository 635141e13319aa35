"""What each kind of job does. Each returns the fields to store in its row."""

from typing import Any

from django.utils.module_loading import import_string

from stego.progress import Callback

from .models import Job, Kind, Queue
from .sealing import unseal


def device_for(job: Job, best: str) -> str:
    """STBS and the reveals of small models are faster on the CPU."""
    return "cpu" if job.queue == Queue.CPU else best


def perform(job: Job, *, device: str, progress: Callback) -> dict[str, Any]:
    assert job.sealed_input is not None
    return _BY_KIND[job.kind](device=device, progress=progress, **unseal(job.sealed_input))


def _work(*, work: str, arguments: dict[str, Any], device: str, progress: Callback) -> dict[str, Any]:
    return {"figures": import_string(work)(progress=progress, device=device, **arguments)}


_BY_KIND: dict[str, Any] = {Kind.WORK: _work}
