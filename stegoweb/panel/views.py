"""The panel's pages that are not lists of rows."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from stegoweb.accounts import audit
from stegoweb.accounts.views import posted
from stegoweb.catalog.models import LanguageModel
from stegoweb.catalog.services import offered_models
from stegoweb.jobs import status
from stegoweb.jobs.models import Worker

from . import orders
from .forms import TrainForm

RUNS_SHOWN = 50


def page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    return render(request, f"panel/{template}.html", {**admin.site.each_context(request), "title": title, **context})


def form_page(request: HttpRequest, form: forms.BaseForm, title: str, lede: str, button: str) -> HttpResponse:
    return page(request, "form", title, form=form, lede=lede, button=button)


def confirmed(request: HttpRequest) -> bool:
    return "confirmed" in request.POST


def confirmation(request: HttpRequest, question: str, warning: str, button: str, *, back: str) -> HttpResponse:
    """Asks first. Its button sends the same action to the same address again, confirmed."""
    names = ("action", "select_across", ACTION_CHECKBOX_NAME)
    fields = [(name, value) for name in names for value in request.POST.getlist(name)]
    return page(request, "confirm", question, lede=warning, button=button, fields=fields, back=back)


def overview(request: HttpRequest) -> HttpResponse:
    return page(
        request,
        "overview",
        "Overview",
        queues=status.queue_reports(),
        workers=Worker.objects.alive().order_by("name"),
        runs=orders.runs().open(),
        can_hide=offered_models().exists(),
    )


def training(request: HttpRequest) -> HttpResponse:
    return page(request, "training", "Training", runs=orders.runs()[:RUNS_SHOWN])


def train(request: HttpRequest) -> HttpResponse:
    form = TrainForm(posted(request), request.FILES or None)
    if form.is_valid() and (job := form.save()):
        audit.model(request.user, form.cleaned_data["name"], "Started training", job_id=job.id)
        return redirect("admin:training_run", job.id)
    lede = "Covers will sound like the corpus and can repeat its phrases, so use nothing private."
    return form_page(request, form, "Train a model", lede, "Start training")


def training_run(request: HttpRequest, job_id: UUID) -> HttpResponse:
    job = get_object_or_404(orders.runs(), pk=job_id)
    entry = LanguageModel.objects.filter(name=job.figures.get("model")).first()
    return page(request, "run", job.label, job=job, snapshot=status.snapshot(job), entry=entry)
