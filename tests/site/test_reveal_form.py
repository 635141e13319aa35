import textwrap

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.template.loader import render_to_string

import stego
from stego import limits
from stegoweb.catalog.models import LanguageModel
from stegoweb.jobs import services
from stegoweb.jobs.models import Job
from stegoweb.jobs.owners import Owner
from stegoweb.jobs.status import revealed_secret


def test_a_cover_reveals_from_a_file_however_it_was_saved(guest, finish):
    cover = finish(guest.hide("Under the third step.")).cover
    saved = "“" + textwrap.fill(cover, 40).replace("\n", "\r\n") + "”\r\n"
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        job = guest.reveal("", file=SimpleUploadedFile("note.txt", saved.encode(encoding)))
        assert revealed_secret(finish(job)) == "Under the third step.", encoding


def test_a_file_is_read_for_a_sealed_page_without_a_job(guest):
    file = SimpleUploadedFile("note.txt", "“Café at nine.”".encode("utf-16"))
    response = guest.send("/reveal/", passphrase="", file=file, read_file="1")
    assert response.json() == {"text": "“Café at nine.”"}
    assert not Job.objects.exists()


def test_the_servers_page_shows_every_secret_and_marks_the_quoted_one(guest, finish):
    new, old = (finish(guest.hide(secret)).cover for secret in ("The new plan.", "The old plan."))
    job = finish(guest.reveal(f"{new}\n\nAnn wrote:\n{textwrap.indent(old, '> ')}"))
    _, first, second = guest.get(job.get_absolute_url()).text.split('<section class="secret')
    assert "The new plan." in first and 'data-part="quoted" hidden' in first
    assert "The old plan." in second and 'data-part="quoted">' in second
    assert guest.get(f"/jobs/{job.id}/download/2").text == "The old plan."


def test_the_servers_page_says_what_was_mended():
    page = render_to_string("pages/secret.html", {"secret": {"mended": [["teh", "the"], ["<i>", "I"]]}})
    assert 'data-part="mended">' in page
    assert "“teh” as “the”, “&lt;i&gt;” as “I”" in page


def test_a_wrong_passphrase_is_named_and_gives_nothing(guest, finish):
    job = finish(guest.reveal(finish(guest.hide()).cover, passphrase="pear river otter"))
    assert (job.state, job.sealed_secret) == ("failed", None)
    assert "passphrase" in job.error


def test_an_stbs_text_without_its_serial_asks_for_one(guest, finish):
    job = finish(guest.reveal(finish(guest.hide(method="stbs")).cover))
    assert (job.error_code, job.error_field) == ("serial_needed", "serial")


@pytest.mark.parametrize(
    ("text", "words"), [(" \r\n", "empty"), ("a" * (limits.PASTE_BYTES + 1), "1 MB")], ids=["empty", "huge"]
)
def test_an_empty_or_huge_paste_is_refused_at_once(guest, text, words):
    assert words in guest.send("/reveal/", text=text).json()["errors"]["text"]


def test_a_reveal_never_downloads_a_model_whose_file_is_missing(guest, finish, monkeypatch, tmp_path):
    cover = finish(guest.hide("Under the third step.")).cover
    # The site has had the LLM, but this machine's cache is empty.
    LanguageModel.objects.filter(method="llm").update(digest="0123456789abcdef")
    monkeypatch.setenv("STEGO_HOME", str(tmp_path))
    assert not any(info.installed for info in stego.list_models() if info.method == "llm")
    downloads = []
    monkeypatch.setattr(stego, "install_model", lambda name, **_: downloads.append(name))

    assert revealed_secret(finish(guest.reveal(cover))) == "Under the third step."
    mistyped = finish(guest.reveal(cover, passphrase="pear river otter"))
    assert mistyped.error_field == "passphrase"
    with_a_topic = finish(guest.reveal("Hello there, neighbour. The roses are out.", topic="the garden"))
    assert with_a_topic.state == "failed"
    assert "download" not in guest.status(with_a_topic)["error"]
    assert downloads == []


def test_ones_own_hide_can_fill_in_the_form(guest, person, finish):
    job = finish(guest.hide(method="stbs"))
    assert guest.get(f"/reveal/?job={job.id}").context["form"].initial == {"text": job.cover, "serial": job.serial}
    assert person().get(f"/reveal/?job={job.id}").status_code == 404
    assert guest.get("/reveal/?job=nonsense").status_code == 404


@pytest.mark.parametrize("name", ["nonesuch", "a\0\ud800"], ids=["unknown", "unstorable"])
def test_a_model_that_the_site_lacks_is_refused_at_once(transactional_db, name):
    with pytest.raises(services.Refused, match="no model of that name"):
        services.reveal(owner=Owner(guest="g"), text="Some text.", passphrase="plum river otter", model=name)
