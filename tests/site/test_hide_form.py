import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import stego
from stego import limits
from stegoweb.catalog.models import LanguageModel, Pool
from stegoweb.jobs.models import Job
from stegoweb.jobs.status import revealed_secret


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        ("  two lines\r\nand spaces  ", "  two lines\nand spaces  "),
        ("\r\n", "\n"),
        ("👩‍👩‍👧 שלום \0 nul", "👩‍👩‍👧 שלום \0 nul"),
    ],
)
def test_a_secret_comes_back_as_typed(guest, finish, sent, meant):
    cover = finish(guest.hide(sent)).cover
    assert revealed_secret(finish(guest.reveal(cover))) == meant


def test_a_file_comes_back_as_an_attachment_of_the_same_bytes_and_name(guest, finish):
    data = b"<script>alert(1)</script>\r\n" + bytes(range(256))
    cover = finish(guest.hide("", file=SimpleUploadedFile("page.html", data))).cover
    response = guest.get(f"/jobs/{finish(guest.reveal(cover)).id}/download")
    assert response.content == data
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"] == 'attachment; filename="page.html"'


def test_a_text_file_is_shown_as_text_and_saved_as_the_same_bytes(guest, finish):
    data = "\ufeffCafé\r\nat nine\r\n".encode()
    hidden = finish(guest.hide("", file=SimpleUploadedFile("note.txt", data), method="stbs", bits=4))
    job = finish(guest.reveal(hidden.cover, serial=hidden.serial))
    assert "Café" in guest.get(job.get_absolute_url()).text
    assert guest.get(f"/jobs/{job.id}/download").content == data


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"secret": ""}, "secret", "empty"),
        ({"secret": "", "file": b""}, "secret", "empty"),
        ({"passphrase": ""}, "passphrase", "empty"),
        ({"secret": "é" * (limits.SECRET_BYTES // 2 + 1)}, "secret", "32 KiB"),
        ({"secret": "", "file": bytes(limits.SECRET_BYTES + 1)}, "file", "32 KiB"),
        ({"file": b"and a file"}, "file", "both"),
        ({"secret": "x" * 1001, "method": "llm"}, "secret", "CLLS"),
        ({"opening": "word " * 100}, "opening", "300"),
        ({"label": "x" * 101}, "label", "100"),
        ({"candidates": 201}, "candidates", "200"),
        ({"topic": "the garden"}, "topic", "no option"),
        ({"optimal": "on"}, "optimal", "no option"),
        ({"bits": 1, "method": "llm"}, "bits", "no option"),
        ({"part_length": 5}, "part_length", "valid choice"),
        ({"reply_to": "x" * (limits.REPLY_CHARACTERS + 1)}, "reply_to", "5"),
        ({"bits": 4}, "bits", "1 to 3"),
        ({"forget": "on", "keep_for_a_day": "on"}, "keep_for_a_day", "Untick one"),
        ({"model": "nonesuch"}, "model", "does not offer"),
        ({"pool": "nonesuch"}, "pool", "no such pool"),
    ],
)
def test_bad_input_is_refused_at_its_field_and_never_queued(guest, fields, field, words):
    if "file" in fields:
        fields = {**fields, "file": SimpleUploadedFile("secret", fields["file"])}
    response = guest.send("/", **{"secret": "Meet at nine.", **fields})
    assert response.status_code == 400
    assert words in response.json()["errors"][field]
    assert not Job.objects.exists()


def test_without_scripts_a_refused_form_keeps_what_was_typed(guest):
    response = guest.post(
        "/", {"secret": " <b>mine</b>", "passphrase": "plum river otter", "candidates": 0, "method": "stbs"}
    )
    assert response.status_code == 400
    for kept in (
        " &lt;b&gt;mine&lt;/b&gt;</textarea>",
        'value="plum river otter"',
        "<details open>",
        '"about-stbs" checked',
        "the server will see the secret",
    ):
        assert kept in response.text


def test_an_opening_that_fits_no_part_fails_with_the_reason(guest, finish):
    job = finish(guest.hide(opening="Wonderful " * 20 + "day.", part_length=160))
    assert (job.state, job.error_field, job.cover) == ("failed", "opening", "")
    assert "Traceback" not in guest.get(job.get_absolute_url()).text


def test_the_chosen_pool_opens_the_text_and_its_use_is_counted(guest, finish):
    pool = Pool.objects.create(model=LanguageModel.objects.get(name="gutenberg"), name="Mine")
    start = pool.starts.create(text="It was late in the evening")
    assert '<option value="Mine">' in guest.get("/").text
    assert finish(guest.hide(model="gutenberg", pool="Mine")).cover.startswith("It was late in the evening")
    start.refresh_from_db()
    assert start.uses == 1


def test_a_waiting_hide_follows_its_pool_through_a_new_name(guest, finish):
    model = LanguageModel.objects.get(name="gutenberg")
    pool = Pool.objects.create(model=model, name="Mine")
    pool.starts.create(text="It was late in the evening")
    job = guest.hide(model="gutenberg", pool="Mine")
    Pool.objects.filter(pk=pool.pk).update(name="Evenings")
    Pool.objects.create(model=model, name="Mine").starts.create(text="The morning was cold")
    assert finish(job).cover.startswith("It was late in the evening")

    job = guest.hide(model="gutenberg", pool="Evenings")
    pool.delete()
    assert (finish(job).state, job.error_field) == ("failed", "pool")


def test_the_form_offers_the_librarys_methods_that_have_a_model(guest):
    LanguageModel.objects.filter(method="stbs").update(state="disabled", is_default=False)
    offered = re.findall(r'name="method" value="(\w+)"', guest.get("/").text)
    assert offered == [info.name for info in stego.list_methods() if info.name != "stbs"]


def test_the_pages_name_no_method():
    root = Path(__file__).parents[2]
    names = re.compile("|".join(rf"\b{info.name}\b" for info in stego.list_methods()), re.I)
    folders = ("stegoweb/pages", "templates/pages", "static/site")
    files = [file for folder in folders for file in (root / folder).iterdir() if file.is_file()]
    assert [file.name for file in files if names.search(file.read_text())] == []


def test_a_link_can_choose_the_model(guest):
    page = guest.get("/?model=reviews").text
    assert '"about-stbs" checked' in page
    assert '<option value="reviews" selected>' in page


def test_a_label_that_looks_like_markup_stays_text(guest, finish):
    job = finish(guest.hide(label="<img src=x> {{ 7|add:7 }}"))
    assert "&lt;img src=x&gt; {{ 7|add:7 }}" in guest.get(job.get_absolute_url()).text
