import pytest
from django.db.models import F

from stegoweb.jobs import admission, services
from stegoweb.jobs.models import Allowance, GuestAddress, Job
from stegoweb.jobs.signals import tidying


def test_one_person_can_queue_only_so_many_jobs(person, settings):
    settings.OPEN_JOBS_PER_OWNER = 2
    ada = person("ada")
    first, _ = ada.hide(), ada.reveal("some text")
    refused = ada.send("/", secret="x")
    assert refused.status_code == 429
    assert "2 jobs waiting" in refused.json()["errors"]["__all__"]
    assert person("bob").hide().state == "queued"
    ada.post(f"/jobs/{first.id}/cancel/")
    assert ada.hide().state == "queued"


def test_the_rate_limit_outlasts_deleted_jobs_and_dropped_cookies_but_not_its_minute(person, settings):
    settings.JOBS_PER_MINUTE = 2
    person().hide(), person().reveal("some text")
    services.delete(jobs=Job.objects.all())
    for path in ("/", "/reveal/"):
        assert person().send(path, secret="x", text="x").status_code == 429
    assert person("ada").hide().state == "queued"
    Allowance.objects.update(since=F("since") - admission.WINDOW)
    assert person().hide().state == "queued"


@pytest.mark.parametrize(
    ("first", "same", "other"),
    [
        ("192.0.2.1", "192.0.2.1", "192.0.2.2"),
        ("192.0.2.1", "::ffff:192.0.2.1", "::ffff:192.0.2.2"),
        ("2001:db8:0:1::1", "2001:db8:0:1::2", "2001:db8:0:2::1"),
    ],
)
def test_dropping_the_cookie_does_not_lift_the_limit_on_open_jobs(person, settings, first, same, other):
    def guest_at(address):
        guest = person()
        guest.defaults["REMOTE_ADDR"] = address
        return guest

    settings.OPEN_JOBS_PER_OWNER = 2
    job, _ = guest_at(first).hide(), guest_at(first).hide()
    tidying.send(Job)
    refused = guest_at(same).send("/", secret="x")
    assert refused.status_code == 429
    assert "Guests at your address" in refused.json()["errors"]["__all__"]
    assert guest_at(other).hide().state == "queued"
    services.cancel(job=job)
    assert guest_at(same).hide().state == "queued"


def test_a_guests_address_is_forgotten_once_their_jobs_have_ended(guest):
    job = guest.hide()
    assert "127.0.0.1" not in GuestAddress.objects.get().key
    services.cancel(job=job)
    tidying.send(Job)
    assert not GuestAddress.objects.exists()
