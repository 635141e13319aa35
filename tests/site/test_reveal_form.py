import textwrap

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from stego import limits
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
    job = finish(guest.reveal(finish(guest.hide()).cover, passphrase="pear river"))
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


def test_ones_own_hide_can_fill_in_the_form(guest, person, finish):
    job = finish(guest.hide(method="stbs"))
    assert guest.get(f"/reveal/?job={job.id}").context["form"].initial == {"text": job.cover, "serial": job.serial}
    assert person().get(f"/reveal/?job={job.id}").status_code == 404
    assert guest.get("/reveal/?job=nonsense").status_code == 404


@pytest.mark.parametrize("name", ["nonesuch", "a\0\ud800"], ids=["unknown", "unstorable"])
def test_a_model_that_the_site_lacks_is_refused_at_once(transactional_db, name):
    with pytest.raises(services.Refused, match="no model of that name"):
        services.reveal(owner=Owner(guest="g"), text="Some text.", passphrase="plum", model=name)
