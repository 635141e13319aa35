import pytest
from django.test import Client

from stegoweb.jobs.models import Job

ACTIONS = [("get", ""), ("get", "status"), ("get", "download"), ("post", "cancel/"), ("post", "wipe/")]


@pytest.mark.parametrize("name", [None, "ada"])
def test_a_job_is_a_404_for_all_but_its_owner(person, finish, name):
    owner = person(name)
    job = finish(owner.reveal(finish(owner.hide()).cover))
    other_guest = person()
    other_guest.hide()
    for outsider in (person(), other_guest, person("eve"), person("root", is_staff=True, is_superuser=True)):
        for verb, path in ACTIONS:
            assert getattr(outsider, verb)(f"/jobs/{job.id}/{path}").status_code == 404
    assert [getattr(owner, verb)(f"/jobs/{job.id}/{path}").status_code for verb, path in ACTIONS] == [200] * 3 + [
        302
    ] * 2


def test_with_guests_off_a_visitor_must_sign_in(guest, person, settings):
    job = guest.hide()
    settings.ALLOW_GUESTS = False
    for response in (guest.get("/"), guest.get("/reveal/"), guest.send("/", secret="x"), guest.get(f"/jobs/{job.id}/")):
        assert response.url.startswith("/accounts/login/")
    assert guest.get(f"/jobs/{job.id}/status").status_code == 404
    assert person("ada").hide().state == "queued"


def test_a_guests_jobs_follow_them_on_signing_in(guest, person):
    job, user = guest.hide(), person("ada").user
    guest.post("/accounts/login/", {"login": "ada", "password": "correct horse"})
    adopted = Job.objects.get(pk=job.pk)
    assert (adopted.user, adopted.guest) == (user, "")
    assert (adopted.expires_at - adopted.created_at).days == 30


def test_reading_a_page_starts_no_session(guest):
    assert "stegoweb_session" not in guest.get("/").cookies


@pytest.mark.parametrize("path", ["/", "/reveal/", "/history/", "/nowhere"])
def test_every_page_is_private_and_strict(guest, path):
    response = guest.get(path)
    assert "no-store" in response["Cache-Control"]
    assert response["Referrer-Policy"] == "no-referrer"
    assert "default-src 'none'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]


@pytest.mark.parametrize(("source", "status"), [("same-origin", 302), ("same-site", 403), ("cross-site", 403)])
def test_a_null_origin_is_trusted_only_from_our_own_pages(transactional_db, source, status):
    client = Client(enforce_csrf_checks=True)
    form = {
        "secret": "x",
        "passphrase": "plum river otter",
        "csrfmiddlewaretoken": client.get("/").context["csrf_token"],
    }
    assert client.post("/", form, headers={"Origin": "null", "Sec-Fetch-Site": source}).status_code == status
