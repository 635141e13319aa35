"""Read from the rows at each scrape, so that any web process reports on the whole site."""

from collections.abc import Iterator

from django.db.models import Count
from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from stegoweb.jobs.models import Worker
from stegoweb.jobs.status import queue_reports

# A metric's name, its field in a queue's report, and its meaning.
QUEUE_GAUGES = [
    ("jobs_queued", "queued", "Jobs that wait for a worker."),
    ("jobs_running", "running", "Jobs that a worker has claimed."),
    ("jobs_succeeded_last_hour", "succeeded", "Jobs that ended with a result in the last hour."),
    ("jobs_failed_last_hour", "failed", "Jobs that ended with an error in the last hour, wrong passphrases included."),
    ("queue_longest_wait_seconds", "longest_wait", "The age of the oldest job that still waits."),
    ("queue_mean_wait_seconds", "mean_wait", "The mean wait of the jobs that ended in the last hour."),
    ("queue_workers", "workers", "Live workers that serve the queue."),
]


class SiteCollector(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        reports = queue_reports()
        for name, field, meaning in QUEUE_GAUGES:
            gauge = GaugeMetricFamily(f"stegoweb_{name}", meaning, labels=["queue"])
            for report in reports:
                gauge.add_metric([report.name], getattr(report, field))
            yield gauge
        workers = GaugeMetricFamily("stegoweb_workers", "Live workers on each device.", labels=["device"])
        for device, count in Worker.objects.alive().values_list("device").annotate(Count("pk")):
            workers.add_metric([device or "starting"], count)
        yield workers


REGISTRY = CollectorRegistry()
REGISTRY.register(SiteCollector())
ProcessCollector(registry=REGISTRY)
