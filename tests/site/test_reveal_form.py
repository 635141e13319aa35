import textwrap

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import stego
from stego import limits
from stegoweb.catalog.models import LanguageModel
from stegoweb.jobs import services
from stegoweb.jobs.owners import Owner
from stegoweb.jobs.status import revealed_secret


def test_a_cover_reveals_from_a_file_however_it_was_saved(guest, finish):
    cover = finish(guest.hide("Under the third step.")).cover
    saved = "“" + textwrap.fill(cover, 40).replace("\n", "\r\n") + "”\r\n"
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        job = guest.reveal("", file=SimpleUploadedFile("note.txt", saved.encode(encoding)))
        assert revealed_secret(finish(job)) == "Under the third step.", encoding


def test_a_wrong_passphrase_is_named_and_gives_nothing(guest, finish):
    job = finish(guest.reveal(finish(guest.hide()).cover, passphrase="pear river otter"))
    assert (job.state, job.sealed_secret) == ("failed", None)
    assert "passphrase" in job.error


def test_an_stbs_text_without_its_serial_asks_for_one(guest, finish):
    job = finish(guest.reveal(finish(guest.hide(method="stbs")).cover))
    assert (job.error_code, job.error_field) == ("SerialNeededError", "serial")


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
