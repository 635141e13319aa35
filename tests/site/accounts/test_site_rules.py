"""What an operator can decide for everyone: who may hide, and how long history is kept."""

import base64
from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from stegoweb.accounts import tokens
from stegoweb.jobs import expiry
from stegoweb.jobs.models import Job
from tests.site.accounts.steps import read_settings


def test_members_hide_while_anyone_reveals(person, guest, finish, settings):
    settings.GUESTS_ONLY_REVEAL = True
    cover = finish(person("ada").hide("Meet at nine.")).cover

    assert "Only members hide here" in guest.get("/", follow=True).text
    assert guest.send("/", secret="Mine.").status_code == 302
    refusal = guest.call("/calls/write", payload=base64.b64encode(bytes(30)).decode())
    assert (refusal.status_code, refusal.json()["error"][:16]) == (403, "Sign in to hide.")
    assert Job.objects.count() == 1

    job = finish(guest.reveal(cover))
    assert guest.get(f"/jobs/{job.id}/download").text == "Meet at nine."


def test_a_guest_cannot_rewrite_a_cover_from_before_the_rule(guest, finish, settings):
    job = finish(guest.hide())
    settings.GUESTS_ONLY_REVEAL = True
    assert guest.call(f"/jobs/{job.id}/rewrite", revision=0, index=0).status_code == 403


@pytest.fixture
def hoarder(person):
    """Keeps everything, and has jobs that are 10 and 100 days old."""
    ada = person("ada")
    for age in (10, 100):
        made = timezone.now() - timedelta(days=age)
        Job.objects.create(user=ada.user, kind="hide", state="succeeded", label=f"{age} days", created_at=made)
    ada.post("/accounts/", {"days": 0})
    return ada


def test_the_cap_deletes_what_is_older_whatever_was_chosen(hoarder, settings):
    training = Job.objects.create(kind="work", state="succeeded", created_at=timezone.now() - timedelta(days=100))
    expiry.tidy()
    assert Job.objects.count() == 3
    settings.HISTORY_DAYS = 90
    expiry.tidy()
    assert [job.label for job in Job.objects.exclude(pk=training.pk)] == ["10 days"]
    assert Job.objects.count() == 2


def test_the_pages_and_the_api_tell_of_the_cap(hoarder, settings):
    settings.HISTORY_DAYS = 200
    assert "for 200 days" in hoarder.get("/history/").text
    page = hoarder.get("/accounts/").text
    assert "selected>200 days, the most that this site allows" in page and "One year" not in page
    assert hoarder.post("/accounts/", {"days": 365}).context["form"].errors

    bearer = {"Authorization": f"Bearer {tokens.create(user=hoarder.user, name='script')}"}
    path = f"/api/jobs/{Job.objects.first().id}"
    job = hoarder.get(path, headers=bearer).json()
    assert datetime.fromisoformat(job["expires_at"]) - datetime.fromisoformat(job["created_at"]) == timedelta(days=200)

    settings.HISTORY_DAYS = None
    assert hoarder.get(path, headers=bearer).json()["expires_at"] is None


def test_a_shorter_choice_stands_under_the_cap(hoarder, settings):
    settings.HISTORY_DAYS = 90
    hoarder.post("/accounts/", {"days": 7})
    expiry.tidy()
    assert not Job.objects.exists()


def test_the_rules_come_from_the_environment(tmp_path):
    given = {"STEGOWEB_URL": "https://example.org", "STEGOWEB_GUESTS": "reveal", "STEGOWEB_HISTORY_DAYS": "90"}
    assert read_settings(tmp_path, "s.ALLOW_GUESTS, s.GUESTS_ONLY_REVEAL, s.HISTORY_DAYS", **given) == "True True 90"
    assert "unset it for no limit" in read_settings(tmp_path, "s.HISTORY_DAYS", STEGOWEB_HISTORY_DAYS="0")
