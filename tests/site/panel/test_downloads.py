"""Who downloads a pretrained model, and who never does."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

import stego
from stegoweb.catalog import downloads
from stegoweb.catalog.models import LanguageModel
from stegoweb.jobs import services, status
from stegoweb.jobs.downloads import queue
from stegoweb.jobs.models import Job
from stegoweb.jobs.owners import Owner

PASSPHRASE = "plum river lantern"


@pytest.fixture
def attempts(monkeypatch, tmp_path):
    """No pretrained model is on this machine, and the Hub is down. Lists the downloads that were tried."""
    tried = []

    def install(name, *args):
        tried.append(name)
        raise stego.ModelError(f"Could not download {name}.")

    monkeypatch.setenv("STEGO_HOME", str(tmp_path))
    monkeypatch.setattr("stego.store.pretrained.install", install)
    return tried


@pytest.fixture
def lost(transactional_db, attempts):
    """A model that the site has had, whose file is gone."""
    LanguageModel.objects.filter(name="smollm2-135m").update(digest="0" * 32)
    return LanguageModel.objects.get(name="smollm2-135m")


def test_only_a_pretrained_model_can_be_missing(lost, village):
    assert not downloads.is_here(lost)
    assert downloads.is_here(village)
    assert downloads.is_here(LanguageModel.objects.get(name="gutenberg"))


def test_a_reveal_never_downloads(guest, finish, lost, attempts):
    cover = finish(guest.hide("Under the third step.", passphrase=PASSPHRASE)).cover
    right = finish(guest.reveal(cover, passphrase=PASSPHRASE))
    assert status.revealed_secret(right) == "Under the third step."

    wrong = finish(guest.reveal(cover, passphrase="not the passphrase"))
    assert wrong.error_code == "wrong_key"
    assert attempts == []


@pytest.mark.parametrize("choice", [{"method": "llm"}, {"model": "smollm2-135m"}])
def test_a_reveal_that_needs_a_missing_model_says_so(guest, finish, lost, attempts, choice):
    job = services.reveal(owner=Owner(guest="ada"), text="Some text.", passphrase=PASSPHRASE, **choice)
    assert "is not installed" in status.snapshot(finish(job))["error"]
    assert attempts == []


def test_many_who_ask_at_once_share_one_download(lost):
    def ask(_):
        job = queue(lost)
        connection.close()
        return job.id

    with ThreadPoolExecutor(4) as threads:
        ids = set(threads.map(ask, range(8)))
    assert ids == {Job.objects.get(queue="training").id}


def test_a_failed_download_can_be_ordered_again(lost, finish, attempts):
    assert "Could not download" in finish(queue(lost)).error and attempts == [lost.name]
    assert queue(lost).state == "queued"
