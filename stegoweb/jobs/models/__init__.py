"""The rows: jobs, the workers that run them, and how many jobs each person has started."""

from .allowance import Allowance, GuestAddress
from .job import (
    LABEL_CHARACTERS,
    MAX_ATTEMPTS,
    OPEN_STATES,
    SECRET_LIFETIME,
    Job,
    JobQuerySet,
    Kind,
    Queue,
    Retention,
    State,
)
from .worker import SILENCE, Worker

__all__ = [
    "LABEL_CHARACTERS",
    "MAX_ATTEMPTS",
    "OPEN_STATES",
    "SECRET_LIFETIME",
    "SILENCE",
    "Allowance",
    "GuestAddress",
    "Job",
    "JobQuerySet",
    "Kind",
    "Queue",
    "Retention",
    "State",
    "Worker",
]
