from django.db.models import F

from stegoweb.jobs import admission, services
from stegoweb.jobs.models import Allowance, Job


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
