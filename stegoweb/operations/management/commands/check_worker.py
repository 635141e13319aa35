import socket
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from stegoweb.jobs.models import Worker


class Command(BaseCommand):
    help = "Succeeds if a worker on this host is ready and has reported lately. It is a container's health check."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        here = Worker.objects.alive().exclude(device="").filter(name__startswith=f"{socket.gethostname()}:")
        if not here:
            raise CommandError("No worker on this host is ready.")
        for worker in here:
            self.stdout.write(f"{worker.name} serves {worker.queues} on {worker.device}")
