from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from stegoweb.accounts import audit
from stegoweb.jobs import services
from stegoweb.jobs.models import Job, Kind
from stegoweb.panel import views

from .base import Listing, badge, local_time

# What staff may see of a job. Its label, cover, serial, progress and error message are the owner's alone.
PUBLIC = (
    *("kind", "state", "queue", "method", "model_name", "error_code", "worker", "device", "keep"),
    *("created_at", "started_at", "finished_at", "user__username"),
)


def _seconds(value: float | None) -> str | None:
    return None if value is None else f"{value:,.1f} s"


@admin.register(Job)
class JobListing(Listing):
    allows = ()
    lede = "Everyone's jobs, without their secrets, texts, serials or labels."
    actions = ["cancel"]
    list_display = ["when", "owner", "kind", "model_used", "status", "failure", "waited", "ran", "where"]
    list_display_links = None
    list_filter = ["state", "kind", "queue"]
    ordering = ["-created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return super().get_queryset(request).select_related("user").only(*PUBLIC)

    def change_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:jobs_job_changelist")

    @admin.display(description="Time", ordering="created_at")
    def when(self, job: Job) -> str | None:
        return local_time(job.created_at)

    def owner(self, job: Job) -> str:
        if job.kind == Kind.WORK:
            return "The site"
        return job.user.username if job.user else "A guest"

    @admin.display(description="Model")
    def model_used(self, job: Job) -> str | None:
        return job.model_name or None

    @admin.display(description="State", ordering="state")
    def status(self, job: Job) -> str:
        return badge(job.state)

    def failure(self, job: Job) -> str | None:
        return job.error_code or None

    def waited(self, job: Job) -> str | None:
        return _seconds(job.wait_seconds)

    def ran(self, job: Job) -> str | None:
        return _seconds(job.run_seconds)

    @admin.display(description="Worker")
    def where(self, job: Job) -> str | None:
        return f"{job.worker} ({job.device})" if job.worker else None

    @admin.action(description="Cancel")
    def cancel(self, request: HttpRequest, jobs: Any) -> HttpResponse | None:
        waiting = list(jobs.open())
        if waiting and not views.confirmed(request):
            question = f"Cancel {len(waiting):,} job{pluralize(len(waiting))}?"
            warning = "The work so far will be lost. Jobs that have ended are left as they are."
            return views.confirmation(request, question, warning, "Cancel the jobs", back=request.get_full_path())
        for job in waiting:
            audit.cancelling(request.user, job)
            services.cancel(job=job)
        messages.success(request, f"Cancelled {len(waiting):,}.")
        return None
