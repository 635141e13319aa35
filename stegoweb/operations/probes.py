"""Health, readiness and metrics."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound, JsonResponse
from django.utils.crypto import constant_time_compare
from django.utils.deprecation import MiddlewareMixin
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from stegoweb.jobs import broker
from stegoweb.jobs.models import Queue, Worker

from . import storage
from .metrics import REGISTRY


def health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"alive": True})


def readiness(request: HttpRequest) -> HttpResponse:
    """Only storage decides: without the broker or workers, the site still takes jobs and says that they wait."""
    report: dict[str, bool | int] = {"disk": storage.disk_takes_writes(), "database": storage.database_takes_writes()}
    if not all(report.values()):
        return JsonResponse(report, status=503)
    report["workers"] = Worker.objects.alive().exclude(device="").count()
    try:
        broker.length(Queue.CPU)
    except Exception:
        return JsonResponse({**report, "broker": False})
    return JsonResponse({**report, "broker": True})


def metrics(request: HttpRequest) -> HttpResponse:
    offered = request.headers.get("Authorization", "")
    if not settings.METRICS_TOKEN or not constant_time_compare(offered, f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponseNotFound()
    return HttpResponse(generate_latest(REGISTRY), content_type=CONTENT_TYPE_LATEST)


PROBES: dict[str, Callable[[HttpRequest], HttpResponse]] = {
    "/healthz": health,
    "/readyz": readiness,
    "/metrics": metrics,
}


class ProbeMiddleware(MiddlewareMixin):
    """Probes call a process by its own address over plain HTTP, so they come before the host and HTTPS checks."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if probe := PROBES.get(request.path):
            response = probe(request)
            response["Cache-Control"] = "no-store"
            return response
        return None
