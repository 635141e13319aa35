"""What an ordinary reveal holds, and how it is downloaded."""

import pytest

import stego
from stegoweb.jobs import failures, findings
from stegoweb.jobs.models import Job

KEY = "plum river"


def cover(secret, key=KEY):
    return stego.hide(secret, key, candidates=2).text


def test_each_secret_has_a_number_and_a_file_keeps_its_name(guest, person, finish):
    secrets = ["At nine.", stego.NamedFile(b"<p>", "plan é.html"), b"\xff"]
    covers = [cover(secret) for secret in secrets]
    job = finish(guest.reveal("\n\n".join(covers)))
    assert [each.cover for each in findings.of(job).found] == covers

    downloads = [guest.get(f"/jobs/{job.id}/download/{number}") for number in (1, 2, 3)]
    assert [(each.content, each["Content-Disposition"]) for each in downloads] == [
        (b"At nine.", 'attachment; filename="secret-1.txt"'),
        (b"<p>", "attachment; filename*=utf-8''plan%20%C3%A9.html"),
        (b"\xff", 'attachment; filename="secret-3.bin"'),
    ]
    assert downloads[1]["Content-Type"] == "application/octet-stream"
    assert {guest.get(f"/jobs/{job.id}/download{end}").status_code for end in ("", "/0", "/4")} == {404}
    assert person().get(f"/jobs/{job.id}/download/1").status_code == 404
    guest.post(f"/jobs/{job.id}/wipe/")
    assert guest.get(f"/jobs/{job.id}/download/1").status_code == 404


@pytest.mark.parametrize(("name", "saved"), [(".bashrc", "bashrc"), ('a"\u202efdp.exe', "a__fdp.exe")])
def test_a_name_cannot_hide_or_disguise_its_file(guest, finish, name, saved):
    job = finish(guest.reveal(cover(stego.NamedFile(b"\0", name))))
    assert guest.get(f"/jobs/{job.id}/download")["Content-Disposition"] == f'attachment; filename="{saved}"'


def test_a_cover_under_another_key_is_reported_beside_the_secret(guest, finish):
    text = f"{cover('At nine.')}\n\n{cover('Meet me by the old mill at ten.', 'another passphrase')}"
    result = findings.of(finish(guest.reveal(text)))
    expected = stego.reveal_all(text, KEY).unopened
    assert (result.meant.secret, result.unopened["code"]) == ("At nine.", expected.code)


def test_the_words_at_which_a_text_fails_are_shown_and_stored_only_encrypted(guest, finish, monkeypatch):
    error = stego.RevealError("The text was changed.", field="text", code="text_changed")
    error.near = "it's hunter2"

    def refuse(*_, **__):
        raise error

    monkeypatch.setattr(stego, "reveal_all", refuse)
    job = finish(guest.reveal("Some text."))
    assert guest.status(job)["error"] == failures.describe(error) == "The text was changed. Look near “it's hunter2”."
    assert "hunter2" not in str(Job.objects.values().get())


def test_a_reveal_joins_the_queue_of_the_method_that_it_points_to(guest):
    hints = [{}, {"topic": "gardens"}, {"method": "llm"}, {"model": "everyday", "topic": "gardens"}]
    assert [guest.start("/calls/find", text="Some text.", **hint).queue for hint in hints] == [
        "cpu",
        "gpu",
        "gpu",
        "cpu",
    ]


def test_an_old_quoted_secret_is_not_the_one_meant_when_the_new_cover_did_not_open():
    old = findings.Found("Gate one.", None, "An old cover.", quoted=True, method="clls", model="everyday")
    assert findings.Findings([old]).meant == old
    assert findings.Findings([old], unopened={"code": "wrong_key", "message": "Check it."}).meant is None
