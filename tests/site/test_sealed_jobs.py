"""Hides and reveals whose key stays with their owner. The test plays the page, and a thread the worker."""

import base64
import threading
from datetime import timedelta

import pytest
from django.db import connections
from django.utils import timezone

import harness
import stego
from stego import sealed
from stegoweb.jobs import ending
from stegoweb.jobs.models import SILENCE, Job
from stegoweb.worker import asking, recovery, running
from tests.library.support import seeded_by

KEY = "plum river otter"
SECRET = "Under the third step."


def encoded(payload):
    return base64.b64encode(payload).decode()


@pytest.fixture(scope="module")
def cover():
    with seeded_by("a sealed job"):
        return stego.hide(SECRET, KEY, candidates=2).text


@pytest.fixture
def work(transactional_db):
    """Call it to have a job run on a thread. It returns that thread."""
    threads = []

    def run(job):
        running.run(job.id, worker="test", device="cpu")
        connections.close_all()

    def start(job):
        threads.append(threading.Thread(target=run, args=[job]))
        threads[-1].start()
        return threads[-1]

    yield start
    for thread in threads:
        thread.join()


def next_question(person, job):
    harness.wait_for(lambda: person.status(job)["question"])
    return person.status(job)["question"]


def answer_all(person, job, key=KEY):
    judge, news = sealed.judge(key), person.status(job)
    while news["state"] in ("queued", "running"):
        question = news["question"] or {"id": "none"}
        verdict = judge(base64.b64decode(question["payload_base64"])) if news["question"] else sealed.Verdict()
        news = person.call(f"/jobs/{job.id}/verdict", question=question["id"], **verdict._asdict()).json()
    return news


@pytest.mark.parametrize("method", ["clls", "stbs"])
def test_a_round_trip_leaves_nothing_readable_on_the_server(guest, finish, work, settings, caplog, method):
    payload = sealed.seal(SECRET, KEY)
    options = {"method": method, "reply_to": "Free on Zaturday?", "candidates": "2"}
    hide = finish(guest.start("/calls/write", payload=encoded(payload), **options))
    assert stego.reveal(hide.cover, KEY, serial=hide.serial or None) == SECRET

    reveal = guest.start("/calls/find", text=f"Hello, Xanthippe!\n\n{hide.cover}", serial=hide.serial)
    work(reveal)
    asked = base64.b64decode(next_question(guest, reveal)["payload_base64"])
    stored = b"".join(path.read_bytes() for path in settings.DATA_DIR.glob("*.sqlite3*")) + caplog.text.encode()
    (found,) = answer_all(guest, reveal)["found"]
    assert (base64.b64decode(found["payload_base64"]), found["method"]) == (payload, method)

    ending.scrub()
    stored += b"".join(path.read_bytes() for path in settings.DATA_DIR.glob("*.sqlite3*"))
    private = [b"Zaturday", b"Xanthippe", payload, payload.hex().encode(), encoded(payload).encode(), asked]
    assert [each for each in private if each in stored] == []
    assert guest.get(f"/jobs/{reveal.id}/download").status_code == 404
    guest.post(f"/jobs/{reveal.id}/wipe/")
    assert guest.status(reveal)["found"] is None


def test_a_wrong_key_has_the_librarys_code(guest, work, cover):
    job = guest.start("/calls/find", text=cover)
    work(job)
    assert answer_all(guest, job, "another passphrase")["error_code"] == "wrong_key"


@pytest.mark.parametrize(("limit", "code"), [("ANSWER_SECONDS", "no_answer"), ("ALL_ANSWERS_SECONDS", "slow_answers")])
def test_a_page_that_does_not_answer_frees_the_worker(guest, finish, cover, monkeypatch, limit, code):
    monkeypatch.setattr(asking, limit, 0.05)
    job = finish(guest.start("/calls/find", text=cover))
    assert (job.error_code, job.sealed_question, job.sealed_input) == (code, None, None)


def test_cancelling_frees_a_worker_that_waits(guest, work, cover, monkeypatch):
    monkeypatch.setattr(asking, "ANSWER_SECONDS", 100)
    job = guest.start("/calls/find", text=cover)
    worker = work(job)
    next_question(guest, job)
    guest.post(f"/jobs/{job.id}/cancel/")
    worker.join(30)
    assert not worker.is_alive()
    assert Job.objects.values_list("state", "sealed_question").get() == ("cancelled", None)


def test_a_retry_asks_afresh_and_ignores_a_late_answer(guest, work, cover):
    job = guest.start("/calls/find", text=cover)
    lost = work(job)
    old = next_question(guest, job)
    Job.objects.update(heartbeat_at=timezone.now() - SILENCE - timedelta(seconds=1))
    recovery.recover()
    lost.join()
    assert guest.status(job)["question"] is None

    work(job)
    new = next_question(guest, job)
    assert guest.call(f"/jobs/{job.id}/verdict", question=old["id"], size=0).json()["question"] == new
    ended = answer_all(guest, job)
    assert (ended["state"], ended["attempts"]) == ("succeeded", 2)


def test_only_the_owner_answers_and_an_impossible_verdict_fails_the_job(guest, person, work, cover):
    job = guest.start("/calls/find", text=cover)
    worker = work(job)
    verdict = {"question": next_question(guest, job)["id"], "size": 1, "opened": True}
    for other in (person(), person("root", is_staff=True)):
        assert other.call(f"/jobs/{job.id}/verdict", **verdict).status_code == 404
    guest.call(f"/jobs/{job.id}/verdict", **verdict)
    worker.join()
    assert guest.status(job)["error_field"] == "verdict"


@pytest.mark.parametrize(
    ("path", "fields", "field"),
    [
        ("write", {"payload": "é"}, "payload"),
        ("write", {"payload": "AAAA"}, "payload"),
        ("write", {"payload": "A" * 40, "part_length": "short"}, "part_length"),
        ("write", {"payload": "A" * 40, "candidates": 10**30}, "candidates"),
        ("write", {"payload": "A" * 40, "method": "rot13\0"}, "method"),
        ("write", {"payload": "A" * 40, "passphrase": KEY}, None),
        ("find", {"text": " "}, "text"),
        ("find", {"text": "Some text.", "serial": "!"}, "serial"),
        ("find", {"text": "Some text.", "method": "rot13"}, "method"),
        ("find", {"text": "Some text.", "method": "rot13", "model": "everyday"}, "method"),
    ],
)
def test_bad_input_starts_no_job(guest, path, fields, field):
    response = guest.call(f"/calls/{path}", **fields)
    assert (response.status_code, response.json()["field"]) == (400, field)
    assert not Job.objects.exists()


def test_the_calls_want_a_visitor_and_a_csrf_token(guest, settings):
    settings.ALLOW_GUESTS = False
    assert guest.call("/calls/find", text="Some text.").json()["code"] == "signed_out"
    settings.ALLOW_GUESTS = guest.handler.enforce_csrf_checks = True
    assert guest.call("/calls/find", text="Some text.").status_code == 403
    assert not Job.objects.exists()
