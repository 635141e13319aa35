"""The panel's pages that are not lists of rows."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from stegoweb.accounts.views import SignedInRequest, posted
from stegoweb.catalog.models import LanguageModel
from stegoweb.jobs import status
from stegoweb.jobs.models import Worker

from . import orders
from .forms import TrainForm

RUNS_SHOWN = 50


def page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    return render(request, f"panel/{template}.html", {**admin.site.each_context(request), "title": title, **context})


def form_page(request: HttpRequest, form: forms.BaseForm, title: str, lede: str, button: str) -> HttpResponse:
    return page(request, "form", title, form=form, lede=lede, button=button)


def overview(request: HttpRequest) -> HttpResponse:
    return page(
        request,
        "overview",
        "Overview",
        queues=status.queue_reports(),
        workers=Worker.objects.alive().order_by("name"),
        runs=orders.runs().open(),
    )


def training(request: HttpRequest) -> HttpResponse:
    return page(request, "training", "Training", runs=orders.runs()[:RUNS_SHOWN])


def train(request: SignedInRequest) -> HttpResponse:
    form = TrainForm(posted(request), request.FILES or None)
    if form.is_valid():
        return redirect("admin:training_run", orders.train(user=request.user, **form.cleaned_data).id)
    lede = "Covers will sound like the corpus and can repeat its phrases, so use nothing private."
    return form_page(request, form, "Train a model", lede, "Start training")


def training_run(request: HttpRequest, job_id: UUID) -> HttpResponse:
    job = get_object_or_404(orders.runs(), pk=job_id)
    entry = LanguageModel.objects.filter(name=job.figures.get("model")).first()
    return page(request, "run", job.label, job=job, snapshot=status.snapshot(job), entry=entry)
