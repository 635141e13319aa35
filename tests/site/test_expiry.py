from datetime import timedelta

import pytest
from django.utils import timezone

from stegoweb.jobs import expiry, services
from stegoweb.jobs.models import Job
from stegoweb.jobs.owners import Owner


@pytest.fixture
def after(monkeypatch):
    """Moves the clock on, and does what the site does by itself."""
    start = timezone.now

    def move(**interval):
        monkeypatch.setattr(timezone, "now", lambda: start() + timedelta(**interval))
        expiry.wipe_secrets()
        expiry.tidy()

    return move


def test_a_revealed_secret_is_wiped_after_ten_minutes(guest, finish, after):
    revealed = finish(guest.reveal(finish(guest.hide("Under the third step.")).cover, keep_for_a_day="on"))
    after(minutes=9)
    assert "Under the third step." in guest.get(revealed.get_absolute_url()).text
    after(minutes=10)
    assert Job.objects.get(pk=revealed.pk).sealed_secret is None
    assert "has been wiped" in guest.get(revealed.get_absolute_url()).text


def test_an_overdue_secret_is_not_shown_even_before_it_is_wiped(guest, revealed):
    Job.objects.update(secret_expires_at=timezone.now())
    assert guest.get(f"/jobs/{revealed.id}/download").status_code == 404


def test_the_button_wipes_at_once_and_from_the_files_too(guest, revealed, settings):
    def on_disk():
        return any(bytes(revealed.sealed_secret) in path.read_bytes() for path in settings.DATA_DIR.glob("*.sqlite3*"))

    assert on_disk()
    assert "Under the third" not in guest.post(f"/jobs/{revealed.id}/wipe/", follow=True).text
    assert not on_disk()


def test_a_guests_jobs_go_ten_minutes_after_they_end_unless_they_ask(guest, finish, after):
    cover = finish(guest.hide()).cover
    finish(guest.reveal(cover))
    finish(guest.reveal("Nothing is hidden in this text."))
    kept = finish(guest.hide(keep_for_a_day="on"))
    after(minutes=9)
    assert Job.objects.count() == 4
    after(minutes=10)
    assert list(Job.objects.all()) == [kept]
    after(days=1)
    assert not Job.objects.exists()


def test_only_a_guest_is_offered_a_day(guest, person):
    ada = person("ada")
    for path in ("/", "/reveal/"):
        assert "Keep this one for a day" in guest.get(path).text
        assert "Keep this one for a day" not in ada.get(path).text


def test_a_guest_who_signs_in_while_a_job_runs_keeps_it(guest, person, after):
    as_the_worker_read_it, unlisted = guest.hide(), guest.hide(forget="on")
    person("ada")
    guest.post("/accounts/login/", {"login": "ada", "password": "correct horse"})
    for job in (as_the_worker_read_it, unlisted):
        services.cancel(job=job)
    after(days=2)
    assert list(Job.objects.all()) == [as_the_worker_read_it]


def test_open_jobs_are_deleted_although_cancelling_changes_them(guest):
    guest.hide()
    assert services.delete(jobs=Job.objects.open()) == 1
    assert not Job.objects.exists()


def test_a_guests_waiting_job_goes_within_a_day_and_a_users_when_they_choose(guest, person, after):
    ada, bob = person("ada"), person("bob")
    guest.hide()
    adas, bobs = ada.hide(), bob.hide()
    services.set_retention(user=ada.user, days=7)
    services.set_retention(user=bob.user, days=None)
    after(days=1)
    assert set(Job.objects.all()) == {adas, bobs}
    after(days=7)
    assert set(Job.objects.all()) == {bobs}


def test_a_job_that_is_not_kept_skips_the_history_and_soon_goes(person, finish, after):
    ada = person("ada")
    job = finish(ada.hide(forget="on"))
    assert ada.status(job)["text"] == job.cover
    assert not Job.objects.history_of(Owner(user=ada.user)).exists()
    after(minutes=10)
    assert not Job.objects.exists()
