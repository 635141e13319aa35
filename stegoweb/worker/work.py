"""Chooses the work for a job, and its device."""

from collections.abc import Callable
from typing import Any

from django.utils.module_loading import import_string

from stegoweb.jobs.models import Job, Kind, Queue
from stegoweb.jobs.sealing import unseal

from . import reading, writing
from .assignment import Assignment, Result


def device_for(job: Job, best: str) -> str:
    """The small models are faster on the CPU."""
    return "cpu" if job.queue == Queue.CPU else best


def perform(assignment: Assignment) -> Result:
    job = assignment.job
    assert job.sealed_input is not None
    return _BY_KIND[job.kind](assignment, **unseal(job.sealed_input))


def _work(assignment: Assignment, *, work: str, arguments: dict[str, Any]) -> Result:
    figures = import_string(work)(device=assignment.device, progress=assignment.progress, **arguments)
    return Result({"figures": figures or {}})


_BY_KIND: dict[str, Callable[..., Result]] = {
    Kind.HIDE: writing.hide,
    Kind.EDIT: writing.edit,
    Kind.REVEAL: reading.reveal,
    Kind.WORK: _work,
}
