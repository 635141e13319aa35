"""A marked secret and passphrase go through jobs that succeed, fail and are cancelled, and are then looked for."""

import logging

import pytest
from django.utils import timezone

import harness
import stego
from stegoweb.jobs import expiry
from stegoweb.jobs.models import Job
from tests.site import marks


def test_nothing_marked_stays_in_a_real_servers_files_or_log(site):
    pages = marks.plant(harness.Visitor(site))
    files = [path for path in site.log_path.parent.rglob("*") if path.is_file()]
    assert {"stegoweb.sqlite3", "output.log"} <= {path.name for path in files}
    assert not marks.found_in(pages, *(path.read_bytes() for path in files))


def database_files(settings):
    return b"".join(path.read_bytes() for path in settings.DATA_DIR.glob("*.sqlite3*"))


def test_a_failed_reveal_stores_no_word_of_the_paste(guest, finish, settings):
    job = finish(guest.reveal("It was a good idea to change it, the password is hunter2 from now on."))
    assert job.state == "failed"
    assert b"hunter2" not in database_files(settings)


@pytest.mark.parametrize(
    ("kind", "field"), [("reveal", "text"), ("reveal", "serial"), ("reveal", None), ("hide", "opening")]
)
def test_an_error_that_may_quote_is_shown_for_ten_minutes_and_stored_encrypted(
    guest, finish, monkeypatch, settings, kind, field
):
    def refuse(*_, **__):
        raise stego.InputError(f"Look at {marks.SECRET}.", field=field)

    monkeypatch.setattr(stego, "hide", refuse)
    monkeypatch.setattr(stego, "reveal_all", refuse)
    job = finish(getattr(guest, kind)("Some words."))
    assert guest.status(job)["error"] == f"Look at {marks.SECRET}."
    assert marks.SECRET in guest.get(job.get_absolute_url()).text
    assert not marks.found_in(database_files(settings), guest.get("/history/").content)

    Job.objects.update(secret_expires_at=timezone.now())
    expiry.wipe_secrets()
    assert bytes(job.sealed_error) not in database_files(settings)
    assert guest.status(job)["error"].startswith(("No secret came out.", "The secret was not hidden."))


def quote_the_arguments(*arguments, **options):
    raise ValueError(f"Cannot handle {arguments} {options}")


def test_a_bug_in_a_worker_is_logged_by_its_place_and_not_its_message(guest, finish, monkeypatch, caplog):
    monkeypatch.setattr(stego, "hide", quote_the_arguments)
    with caplog.at_level(logging.DEBUG):
        job = finish(guest.hide(marks.SECRET, passphrase=marks.PASSPHRASE))
    assert (job.state, job.error_code) == ("failed", "internal_error")
    assert f"job={job.id} raised ValueError" in caplog.text
    assert "quote_the_arguments" in caplog.text
    assert not marks.found_in(caplog.text.encode(), guest.get(job.get_absolute_url()).content)


@pytest.mark.parametrize("debug", [False, True])
def test_a_bug_in_a_view_shows_nothing_that_was_typed(guest, monkeypatch, caplog, settings, debug):
    settings.DEBUG = debug
    guest.raise_request_exception = False
    monkeypatch.setattr("stegoweb.jobs.starting.admit", lambda owner, **_: 1 / 0)
    response = guest.post("/", {"secret": marks.SECRET, "passphrase": marks.PASSPHRASE})
    assert response.status_code == 500
    assert not marks.found_in(response.content, caplog.text.encode())
