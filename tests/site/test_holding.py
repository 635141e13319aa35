"""A hide that waits for its model. The bundled `gutenberg` plays a model that must be downloaded."""

import threading

import pytest

import stego
from stego import Progress
from stegoweb.catalog.models import LanguageModel
from stegoweb.jobs import services, turns
from stegoweb.jobs.models import Job
from stegoweb.worker import dispatch, holding, recovery, running

MODEL = "gutenberg"


@pytest.fixture
def machine(transactional_db, monkeypatch):
    """The names of the models that this machine lacks."""
    missing = {MODEL}
    LanguageModel.objects.filter(name=MODEL).update(digest="")
    monkeypatch.setattr(holding, "is_here", lambda entry: entry.name not in missing)
    monkeypatch.setattr("stegoweb.catalog.downloads.fetch", lambda entry, progress: missing.remove(entry.name))
    return missing


def serve(queue="cpu"):
    dispatch.run_next(queue, worker="test", device="cpu")


def download():
    return Job.objects.open().get(kind="work")


def test_hides_share_one_download_show_its_progress_and_run_when_it_ends(person, machine):
    ada, bob = person("ada"), person("bob")
    first, second = ada.hide(model=MODEL), bob.hide(model=MODEL)
    serve()
    assert download().queue == "training"
    assert not turns.line("cpu")
    assert "has not started. No worker is running" in ada.status(first)["detail"]

    attempt = running.claim(download().id, worker="trainer", device="cpu")
    attempt.report(Progress("Downloading it", 0.25, detail="25 of 100 MB"))
    recovery.recover()
    shown = bob.status(second)
    assert (shown["state"], shown["fraction"], shown["detail"]) == ("queued", 0.25, "Downloading it: 25 of 100 MB")
    assert (shown["stage"], shown["place"]) == ("Waiting for the model", None)

    running.run_here(attempt)
    recovery.recover()
    serve(), serve()
    assert list(Job.objects.filter(kind="hide").values_list("state", "attempts")) == [("succeeded", 1)] * 2


@pytest.mark.parametrize("stop", [services.cancel, lambda job: services.delete(jobs=Job.objects.filter(pk=job.pk))])
def test_a_download_that_is_stopped_fails_its_hide(guest, machine, stop):
    hide = guest.hide(model=MODEL)
    serve()
    stop(job=download())
    recovery.recover()
    assert "An admin stopped the download" in guest.status(hide)["error"]
    assert Job.objects.get(pk=hide.pk).sealed_input is None


def test_a_failed_download_fails_its_hide_and_the_next_hide_tries_again(guest, machine, monkeypatch):
    def fail(entry, progress):
        raise stego.ModelError("No room in /srv/private.")

    monkeypatch.setattr("stegoweb.catalog.downloads.fetch", fail)
    hide = guest.hide(model=MODEL)
    serve()
    running.run(download().id, worker="trainer", device="cpu")
    recovery.recover()
    error = guest.status(hide)["error"]
    assert f"could not download {MODEL}" in error and "/srv" not in error
    guest.hide(model=MODEL)
    serve()
    assert download().state == "queued"


def test_cancelling_the_hide_leaves_the_download_for_the_next(guest, machine):
    hide = guest.hide(model=MODEL)
    serve()
    services.cancel(job=hide)
    running.run(download().id, worker="trainer", device="cpu")
    recovery.recover()
    assert not machine and guest.status(hide)["state"] == "cancelled"


def test_another_machine_fetches_its_own_copy_of_a_model_that_the_site_has(guest, machine, monkeypatch):
    LanguageModel.objects.filter(name=MODEL).update(digest=stego.load_model(MODEL).id)
    attempts, started = [], threading.Event()
    monkeypatch.setattr("stegoweb.worker.child.run", lambda attempt: (attempts.append(attempt), started.set()))
    hide = guest.hide(model=MODEL)
    serve()
    assert started.wait(60)
    assert (download().state, download().worker) == ("running", "test")
    assert "has not started" not in guest.status(hide)["detail"]
    running.run_here(*attempts)
    recovery.recover()
    serve()
    assert guest.status(hide)["state"] == "succeeded"
