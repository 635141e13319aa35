"""Real servers on loopback, and a client for them. Tests and benchmarks share these."""

from .processes import Missing, Process, wait_for
from .provider import Provider
from .relay import Relay
from .services import Nginx, Postgres, Redis
from .site import Cluster, Site, Worker
from .visitor import Visitor

__all__ = [
    "Cluster",
    "Missing",
    "Nginx",
    "Postgres",
    "Process",
    "Provider",
    "Redis",
    "Relay",
    "Site",
    "Visitor",
    "Worker",
    "wait_for",
]
