import re

import pytest
from django.contrib import admin as django_admin
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User

from stegoweb.accounts import audit, invitations
from stegoweb.accounts.models import Change, Invitation
from stegoweb.jobs.models import Job, Worker
from stegoweb.panel import orders

PRIVATE = {"label": "MARK-label", "cover": "MARK-cover", "serial": "MARK-serial", "error": "MARK-error"}


def routes(patterns, prefix="/admin/"):
    for each in patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        elif not str(each.pattern).startswith(("^", "(", "r/")):
            yield prefix + str(each.pattern)


@pytest.fixture
def ada(person):
    return person("ada")


@pytest.fixture
def private(ada):
    progress = {"texts": ["MARK-candidate"]}
    return Job.objects.create(user=ada.user, kind="hide", error_code="invalid_input", progress=progress, **PRIVATE)


@pytest.fixture
def every_path(admin, ada, private, village):
    """Each of the panel's routes, pointing at a real row."""
    invitations.create(note="Bob")
    pool, run = village.pools.get(), orders.fill(pool=village.pools.get(), count=1, corpus="nltk:abc")
    rows = {"languagemodel": village, "pool": pool, "start": pool.starts.first(), "job": private, "user": ada.user}
    audit.account("root", "ada", "Switched on")
    rows |= {"invitation": Invitation.objects.get(), "accounts/change": Change.objects.get()}
    paths = []
    for route in routes(django_admin.site.get_urls()):
        row = next((row for name, row in rows.items() if f"/{name}/" in route), run)
        paths.append(re.sub("<.*?>", str(row.pk), route.replace("<slug:action>", "disable")))
    assert len(paths) > 40
    return [*paths, f"/admin/catalog/start/?pool={pool.pk}"]


def test_only_staff_get_in(every_path, ada, guest, village):
    for path in every_path:
        for client in (ada, guest):
            for response in (client.get(path), client.post(path)):
                assert response.status_code == 403 or "/login/" in response.url or path == "/admin/logout/", path
    village.refresh_from_db()
    assert village.state == "enabled"


def test_no_page_fails_or_shows_what_is_private(every_path, admin):
    for path in every_path:
        response = admin.get(path, follow=True)
        assert response.status_code in (200, 403, 405), path
        assert response.streaming or "MARK" not in response.text, path


def test_staff_see_that_a_job_failed_but_cannot_probe_it(admin, private):
    page = admin.get("/admin/jobs/job/", {"state__exact": "queued"}).text
    assert "ada" in page and "invalid_input" in page
    for field in (*PRIVATE, "progress", "user__password", "guest"):
        assert admin.get("/admin/jobs/job/", {f"{field}__startswith": "M"}).status_code == 400
    assert admin.get("/admin/jobs/job/", {"q": "absent"}).context["cl"].result_count == 1
    assert admin.get("/admin/auth/user/", {"password__startswith": "a"}).status_code == 400
    assert admin.get(f"/admin/training/{private.id}/").status_code == 404


def test_staff_can_cancel_a_job(admin, private):
    chosen = {"action": "cancel", "_selected_action": private.id}
    assert "Cancel 1 job?" in admin.post("/admin/jobs/job/", {**chosen, "index": 0}).text
    assert Job.objects.get().state == "queued"
    admin.post("/admin/jobs/job/", {**chosen, "confirmed": "yes"})
    assert Job.objects.get().state == "cancelled"


def test_the_overview(admin, private):
    assert "No worker is running" in admin.get("/admin/").text
    Worker.objects.create(name="north", queues="cpu, gpu", device="cuda:1")
    response = admin.get("/admin/")
    assert "north" in response.text and "cuda:1" in response.text
    assert [queue.queued for queue in response.context["queues"]] == [1, 0, 0]


def test_an_admin_changes_roles_but_no_password_or_address(admin, ada):
    path = f"/admin/auth/user/{ada.user.pk}/change/"
    admin.post(path, {"is_active": "on", "is_staff": "on", "email": "root@example.org", "password": "mine"})
    user = User.objects.get(username="ada")
    assert user.is_staff and not user.email and user.check_password("correct horse")
    admin.post(path, {})
    assert ada.get("/accounts/").status_code == 302


def test_an_admin_deletes_others_but_cannot_unmake_themselves(admin, ada, private):
    for user in (admin.user, ada.user):
        admin.post(f"/admin/auth/user/{user.pk}/change/", {})
        admin.post(f"/admin/auth/user/{user.pk}/delete/", {"post": "yes"})
    assert list(User.objects.values_list("username", "is_staff")) == [("root", True)]
    assert not Job.objects.exists() and not LogEntry.objects.exists()
