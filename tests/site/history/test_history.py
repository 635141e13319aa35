from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

import harness
from stegoweb.history.listing import PAGE_SIZE
from stegoweb.jobs.models import Job


def add(user, count=1, **fields):
    """Three jobs to each moment, so that ties fall across the ends of pages."""
    now, usual = timezone.now(), {"kind": "hide", "state": "succeeded", "method": "clls", "user": user}
    jobs = [Job(created_at=now - timedelta(seconds=n // 3), **usual | fields) for n in range(count)]
    return Job.objects.bulk_create(jobs)


def shown(client, **query):
    return client.get("/history/", query).context["page"]


def test_a_hide_is_listed_with_its_text_and_serial_but_no_secret(person, finish):
    ada = person("ada")
    job = finish(ada.hide("Under the third step.", method="stbs", label="<i>{{ 1 }}</i>"))
    finish(ada.reveal(job.cover, serial=job.serial))
    response = ada.get("/history/")
    assert [each.shown_cover for each in response.context["page"].jobs] == ["", job.cover]
    for part in (
        job.serial,
        "STBS, everyday-stbs",
        f"{len(job.cover)} characters",
        "&lt;i&gt;{{ 1 }}",
        f"?job={job.id}",
    ):
        assert part in response.text
    assert "third step" not in response.text and "plum river" not in response.text


def test_a_job_that_is_not_kept_is_not_listed(guest):
    guest.hide(forget="on")
    assert shown(guest).jobs == []


@pytest.mark.parametrize("name", ["ada", None])
def test_only_its_owner_sees_or_deletes_a_job(person, name):
    owner, other_guest = person(name), person()
    job = owner.hide(label="Mine")
    other_guest.hide()
    for other in (person("bob"), person("root", is_staff=True), other_guest, person()):
        assert "Mine" not in other.get("/history/").text
        assert shown(other, search="Mine").jobs == []
        assert "gone already" in other.post(f"/history/{job.id}/delete/", follow=True).text
        other.post("/history/delete/")
    assert shown(owner).jobs == [job]
    assert owner.get(f"/history/{job.id}/delete/").status_code == 405
    assert owner.post(f"/history/{job.id}/delete/?kind=hide").url == "/history/?kind=hide"
    assert not Job.objects.exists()


def test_delete_all(person):
    ada = person("ada")
    add(ada.user, 45)
    assert "Deleted 45 jobs" in ada.post("/history/delete/", follow=True).text
    assert not Job.objects.exists()


def test_delete_all_takes_a_secret_that_was_not_kept_but_no_training(person, finish):
    ada = person("ada", is_staff=True)
    unlisted = finish(ada.reveal(finish(ada.hide()).cover, forget="on"))
    add(ada.user, kind="work")
    assert ada.get(f"/jobs/{unlisted.id}/download").text == "Meet at nine."
    ada.post("/history/delete/")
    assert ada.get(f"/jobs/{unlisted.id}/download").status_code == 404
    assert Job.objects.get().kind == "work"


def test_guests_are_sent_to_sign_in_where_they_are_off(guest, settings):
    settings.ALLOW_GUESTS = False
    assert guest.get("/history/").url.startswith("/accounts/login/")


def test_pages_miss_nothing_in_either_direction(person):
    ada = person("ada")
    jobs = add(ada.user, 3 * PAGE_SIZE + 1)
    pages = [shown(ada)]
    while pages[-1].older:
        pages.append(shown(ada, before=pages[-1].older))
    assert [job for page in pages for job in page.jobs] == sorted(jobs, key=lambda j: (j.created_at, j.pk))[::-1]
    assert [shown(ada, after=page.newer) for page in pages[1:]] == pages[:-1]


@pytest.mark.parametrize(
    ("query", "labels"),
    [
        ({"search": "GRANDMA"}, ["For Grandma"]),
        ({"search": "e\u0301cole"}, ["ÉCOLE"]),
        ({"search": "“It’s  raining\nagain”"}, ["For Grandma"]),
        ({"search": "ecole"}, ["ÉCOLE"]),
        ({"search": "gràndma"}, ["For Grandma"]),
        ({"search": "cafe lodz naive"}, ["For Grandma"]),
        ({"search": "ΟΔΟΣ 한국"}, ["For Grandma"]),
        ({"search": "berg"}, []),
        ({"search": "Gutenberg rain"}, ["For Grandma"]),
        ({"search": "[(\\" + "é" * 5_000}, []),
        ({"search": "%"}, ["100%"]),
        ({"search": "7k2m"}, ["100%"]),
        ({"search": "grandma école"}, []),
        ({"state": "failed"}, ["ÉCOLE"]),
        ({"kind": "reveal"}, ["ÉCOLE"]),
        ({"method": "stbs"}, ["100%"]),
        ({"method": "stbs", "state": "nonsense", "before": "9" * 30, "search": "\0"}, ["100%"]),
        ({"method": "stbs", "before": f"{'9' * 17}-{'f' * 32}"}, ["100%"]),
    ],
)
def test_search_and_filters(person, query, labels):
    ada = person("ada")
    cover = "Well, it's raining again. Café Łódź, nai\u0308ve οδός 한국."
    add(ada.user, label="For Grandma", cover=cover, model_name="gutenberg")
    add(ada.user, label="ÉCOLE", kind="reveal", state="failed")
    add(ada.user, label="100%", method="stbs", serial="7K2M-0000")
    assert [job.label for job in shown(ada, **query).jobs] == labels


def test_a_long_cover_is_never_copied_in_part(person):
    ada = person("ada")
    add(ada.user, cover="word " * 100_000)
    page = ada.get("/history/").text
    assert "Open to copy" in page and "Copy text" not in page and len(page) < 20_000


def test_the_number_of_queries_is_fixed_and_none_counts_or_skips_rows(person):
    ada, counts = person("ada"), set()
    for count in (1, 2_000):
        add(ada.user, count, cover="A text.")
        with CaptureQueriesContext(connection) as queries:
            ada.get("/history/")
        counts.add(len(queries))
        assert not any(word in query["sql"] for query in queries for word in ("COUNT(", "OFFSET"))
    assert len(counts) == 1


def test_search_reads_alike_on_postgresql(tmp_path):
    code = """
from django.core.management import call_command
from stegoweb.history.search import condition
call_command("migrate", verbosity=0)
Job.objects.create(label="ÉCOLE 100%", cover="Café Łódź, nai\\u0308ve οδός.", model_name="gutenberg")
for search in ("ecole CAFE lodz naive ΟΔΟΣ", "%", "Gutenberg", "berg", "[(", "cafes"):
    print(Job.objects.filter(condition(search)).count())
"""
    with harness.Postgres(tmp_path) as postgres:
        counts = harness.Site(tmp_path, DATABASE_URL=postgres.url).shell(code).split()
    assert counts == ["1", "1", "1", "0", "0", "0"]
