"""Changing a sentence of a finished hide."""

import pytest
from django.utils import timezone

import stego
from stegoweb.jobs import expiry, services
from stegoweb.jobs.admission import EDITS_PER_JOB
from stegoweb.jobs.models import Job
from stegoweb.worker import running

SECRET = "Meet at nine, by the old mill."


@pytest.fixture
def hide(guest, finish):
    return finish(guest.hide(SECRET, candidates=1))


def rewrite(person, hide, **fields):
    return person.start(f"/jobs/{hide.id}/rewrite", **{"revision": 0, "index": 0, **fields})


def refusal(person, hide, **fields):
    response = person.call(f"/jobs/{hide.id}/rewrite", **{"revision": 0, "index": 0, **fields})
    return response.status_code, response.json()["code"]


def test_an_offered_sentence_takes_its_place_and_the_history_has_one_cover(guest, hide, finish):
    asked = finish(guest.start(f"/jobs/{hide.id}/alternatives", revision=0, index=1))
    chosen = guest.status(asked)["alternatives"][0]
    edit = finish(rewrite(guest, hide, index=1, sentence=chosen))

    now = Job.objects.get(pk=hide.pk)
    assert (now.sentences[:2], now.cover, now.revision) == ([hide.sentences[0], chosen], edit.cover, 1)
    assert now.figures["characters"] == len(now.cover) and now.expires_at > hide.expires_at
    assert stego.reveal(now.cover, "plum river") == SECRET
    assert [job.shown_cover for job in guest.get("/history/").context["page"].jobs] == [now.cover]
    assert guest.get(edit.get_absolute_url()).url == hide.get_absolute_url()
    assert services.delete(jobs=Job.objects.filter(pk=hide.pk)) == 1
    assert not Job.objects.exists()


def test_of_two_tabs_the_second_is_told(guest, hide, finish):
    first, second = (rewrite(guest, hide, sentence=sentence) for sentence in ("From tab 1.", "From tab 2."))
    assert (finish(first).state, finish(second).error_code) == ("succeeded", "cover_changed")
    assert refusal(guest, hide) == (409, "cover_changed")
    assert Job.objects.get(pk=hide.pk).sentences[0] == "From tab 1."


def test_of_two_workers_at_once_one_changes_the_cover(guest, hide):
    slow, quick = (rewrite(guest, hide, sentence=sentence) for sentence in ("From tab 1.", "From tab 2."))
    attempt = running.claim(slow.id, worker="slow", device="cpu")
    attempt.report = lambda _: running.run(quick.id, worker="quick", device="cpu")
    attempt.run("cpu")
    assert guest.status(slow)["error_code"] == "cover_changed"
    assert Job.objects.get(pk=hide.pk).sentences[0] == "From tab 2."


def test_a_rewrite_that_is_cancelled_at_the_last_moment_changes_nothing(guest, hide):
    edit = rewrite(guest, hide)
    attempt = running.claim(edit.id, worker="test", device="cpu")
    attempt.report = lambda _: services.cancel(job=edit)
    attempt.run("cpu")
    assert Job.objects.values_list("cover", "revision").get(pk=hide.pk) == (hide.cover, 0)


def test_a_draft_goes_when_its_time_is_up_and_the_cover_stays(guest, hide):
    Job.objects.update(secret_expires_at=timezone.now())
    assert refusal(guest, hide) == (409, "no_draft")
    expiry.wipe_secrets()
    assert Job.objects.values_list("sealed_draft", "cover").get() == (None, hide.cover)


def test_refusals(guest, person, hide, finish):
    assert refusal(person(), hide) == refusal(person("root", is_staff=True), hide) == (404, "gone")
    assert refusal(guest, hide, index=10**30) == (400, "invalid_input")
    assert refusal(guest, hide, sentence="x" * 401) == (400, "over_limit")
    assert refusal(guest, guest.hide()) == refusal(guest, guest.reveal("Some text.")) == (409, "no_draft")
    assert finish(rewrite(guest, hide, sentence="")).error_field == "sentence"


def test_several_edits_count_as_one_job(guest, hide, settings):
    settings.JOBS_PER_MINUTE = 2
    for _ in range(EDITS_PER_JOB):
        rewrite(guest, hide)
    assert refusal(guest, hide) == (429, "too_many_jobs")
