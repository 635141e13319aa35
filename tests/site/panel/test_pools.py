from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

import stego
from stegoweb.catalog import pools, services
from stegoweb.catalog.models import LanguageModel, Pool, Start
from stegoweb.jobs import status
from stegoweb.jobs.models import Job
from tests.site.panel.pages import fields_of

LINES = ["It was a fine day", "Well, it's not for me", 'She said "no" to him']


def save(admin, pool, **fields):
    path = f"/admin/catalog/pool/{pool.pk}/change/"
    return admin.post(path, fields_of(admin.get(path)) | fields)


def strings(pool):
    return list(pool.starts.order_by("pk").values_list("text", flat=True))


def edit(admin, pool, *texts):
    fields = {"form-TOTAL_FORMS": len(texts), "form-INITIAL_FORMS": len(texts), "_save": ""}
    for n, (start, text) in enumerate(zip(pool.starts.order_by("pk"), texts, strict=False)):
        fields |= {f"form-{n}-id": start.pk, f"form-{n}-text": text, f"form-{n}-enabled": "on"}
    return admin.post(f"/admin/catalog/start/?pool={pool.pk}", fields)


@pytest.mark.parametrize(
    "data",
    [
        "\n".join(LINES).encode(),
        "\r\n\r\n".join(LINES).encode("utf-16"),
        "\r".join(LINES).encode("utf-8-sig"),
        " It was\xa0a  fine day\t\nWell, it’s not for me\nShe said “no” to him\nIT WAS A FINE DAY".encode("cp1252"),
        b'It was a fine day,,\n"Well, it\'s not for me",,\n"She said ""no"" to him",,\n,,\n',
        b'"It was a fine day",""\n"Well, it\'s not for me",""\n"She said ""no"" to him",""\n',
    ],
    ids=["plain", "utf-16", "mac", "word", "spreadsheet", "all-quoted"],
)
def test_a_list_as_people_save_it(admin, pool, data):
    save(admin, pool, upload=SimpleUploadedFile("list.txt", data))
    assert strings(pool) == LINES


def test_a_refused_string_is_named_with_its_line_and_nothing_is_lost(admin, pool):
    response = save(admin, pool, strings=LINES[0], upload=SimpleUploadedFile("list.txt", b"\n- ?"))
    (complaint,) = response.context["adminform"].form.errors["strings"]
    assert complaint.startswith("Line 3, “- ?”: ") and "needs a word" in complaint
    assert f"{LINES[0]}\n\n- ?</textarea>" in response.text
    assert strings(pool) == []


@pytest.mark.parametrize(
    "line",
    [
        "It was a day,remarks",
        '"It was, he said";note',
        "It was a day\tnote",
        'It was a day,"a note, a long one"',
        'It was a day;" note"',
        "It was a day,'note'",
        '"It was a day","note"',
        '"It was a day", "note"',
        '"He said ""no""","note"',
    ],
)
def test_a_second_column_is_not_taken_for_words(admin, pool, line):
    assert "several columns" in save(admin, pool, strings=line).text


@pytest.mark.parametrize("line", ['He said "well," and went', "She said 'well,' and went", 'He said, "It was so"'])
def test_speech_is_not_taken_for_a_second_column(admin, pool, line):
    assert "several columns" not in save(admin, pool, strings=line).text
    assert strings(pool) == [line]


def test_a_pool_has_a_limit(admin, pool, monkeypatch):
    monkeypatch.setattr(pools, "POOL_STRINGS", 2)
    assert "This list has 3" in save(admin, pool, strings="\n".join(LINES)).text
    save(admin, pool, strings=LINES[0])
    assert "room for 1 more" in save(admin, pool, strings="\n".join(LINES[1:])).text


def test_a_new_pool_is_offered_once_it_has_strings(admin, pool):
    fields = {"model": pool.model.pk, "name": "Letters", "enabled": "on", "strings": LINES[0]}
    admin.post("/admin/catalog/pool/add/", fields)
    assert [each.name for each in services.choose(model="gutenberg")[0].pools.all()] == ["Standard", "Letters"]
    assert "of that name already" in admin.post("/admin/catalog/pool/add/", fields).text


def test_no_edit_breaks_a_text(admin, guest, pool, finish):
    pools.add(pool, LINES[:1])
    job = finish(guest.hide("Under the third step.", model="gutenberg", pool="Mine"))
    assert job.cover.startswith(LINES[0]) and pool.starts.get().uses == 1
    assert "0.25" in admin.get(f"/admin/catalog/start/?pool={pool.pk}").text
    edit(admin, pool, LINES[1])
    assert strings(pool) == [LINES[1]]
    admin.post(f"/admin/catalog/pool/{pool.pk}/delete/", {"post": "yes"})
    assert not Pool.objects.filter(name="Mine").exists()
    assert status.revealed_secret(finish(guest.reveal(job.cover))) == "Under the third step."


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        (["- ?"], "needs a word"),
        ([LINES[1].upper()], "this string already"),
        (["He was not there"] * 2, "same text"),
    ],
)
def test_an_edit_is_checked_too(admin, pool, texts, reason):
    pools.add(pool, LINES)
    page = edit(admin, pool, *texts).text
    assert "Nothing was saved" in page and reason in page
    assert strings(pool) == LINES


def test_disabled_strings_and_pools_are_not_used(admin, pool):
    pools.add(pool, LINES)
    chosen = {"action": "disable", "index": 0, "_selected_action": pool.starts.get(text=LINES[0]).pk}
    admin.post(f"/admin/catalog/start/?pool={pool.pk}", chosen)
    assert services.pool_mapping(pool) == dict.fromkeys(LINES[1:], 1.0)
    save(admin, pool, enabled="")
    assert pool not in services.offered_pools()


def test_a_hide_that_names_no_pool_gets_none(guest, finish):
    assert services.choose(model="reviews")[1] is None
    assert finish(guest.hide(method="stbs", model="reviews")).state == "succeeded"
    assert not Start.objects.filter(uses__gt=0).exists()


def test_a_pool_with_every_string_disabled_writes_no_cover(admin, guest, pool, finish):
    pools.add(pool, LINES)
    waiting = guest.hide(model="gutenberg", pool="Mine")
    pool.starts.update(enabled=False)
    assert finish(waiting).error_field == "pool"
    assert guest.send("/", secret="Hello", model="gutenberg", pool="Mine").status_code == 400
    with pytest.raises(stego.InputError, match="no strings in use"):
        services.pool_mapping(pool)
    assert "it has no enabled strings" in admin.get(f"/admin/catalog/start/?pool={pool.pk}").text


@pytest.mark.parametrize(("across", "question", "left"), [(0, "Delete 1 string?", 2), (1, "Delete 3 strings?", 0)])
def test_deleting_strings_asks_first(admin, pool, across, question, left):
    pools.add(pool, LINES)
    path, others = f"/admin/catalog/start/?pool={pool.pk}", Start.objects.exclude(pool=pool).count()
    chosen = {"action": "remove", "index": 0, "select_across": across, "_selected_action": pool.starts.first().pk}
    asked = admin.post(path, chosen)
    assert question in asked.text and strings(pool) == LINES
    admin.post(path, fields_of(asked) | {"confirmed": "yes"})
    assert len(strings(pool)) == left and Start.objects.exclude(pool=pool).count() == others


def test_filling_from_a_corpus(admin, village, corpus, finish):
    pool = Pool.objects.create(model=village, name="Mine")
    page = admin.post(f"/admin/catalog/pool/{pool.pk}/fill/", {"uploads": corpus, "count": 5}).url
    finish(Job.objects.get())
    assert len(strings(pool)) == 5 and "Added 5 new strings" in admin.get(page).text


def test_the_bundled_start_words_lose_priority_with_use_and_recover(guest, finish):
    finish(guest.hide(method="stbs", model="reviews", pool="Standard"))
    pool = Pool.objects.get(model__name="reviews")
    used = pool.starts.get(uses=1)
    assert services.pool_mapping(pool)[used.text] < 0.3
    pool.starts.filter(uses=1).update(used_at=timezone.now() - timedelta(days=90))
    assert services.pool_mapping(pool)[used.text] > 0.99


def test_no_count_is_lost_between_concurrent_jobs(pool):
    pools.add(pool, LINES[:1])

    def count(_):
        services.count_use(pool.model, pool, LINES[0])
        connection.close()

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(count, range(40)))
    start = pool.starts.get()
    assert start.uses == LanguageModel.objects.get(name="gutenberg").uses == 40
    assert start.recent_uses == pytest.approx(40, abs=0.1)
