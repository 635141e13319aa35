import json
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from django.contrib.auth.models import User

from stegoweb.accounts import tokens
from stegoweb.accounts.models import Token
from stegoweb.history import records
from stegoweb.jobs.models import Job

PAGES = ["/accounts/", "/accounts/tokens/", "/accounts/delete/", "/accounts/password/change/", "/history/export/"]


@async_to_sync
async def streamed(response):
    return b"".join([part async for part in response])


def test_these_pages_are_for_those_signed_in(person):
    guest, others = person(), [person("ada"), person("root", is_staff=True)]
    for path in PAGES:
        assert guest.get(path).url.startswith("/accounts/login/")
        assert guest.post(path).status_code in (302, 405)
        assert [other.get(path).status_code for other in others] == [200, 200]


def test_choosing_how_long_history_is_kept(person):
    ada = person("ada")
    job = ada.hide()
    ada.post("/accounts/", {"days": 7})
    assert Job.objects.get().expires_at == job.created_at + timedelta(days=7)
    assert "for 7 days" in ada.get("/history/").text
    ada.post("/accounts/", {"days": 0})
    assert Job.objects.get().expires_at is None
    assert 'value="0" selected' in ada.get("/accounts/").text


def test_a_token_is_shown_once_and_stored_hashed(person):
    ada = person("ada")
    page = ada.post("/accounts/tokens/", {"name": "<b>laptop</b>"})
    key = page.context["key"]
    assert key in page.text and "<b>laptop" not in page.text
    assert key not in ada.get("/accounts/tokens/").text + str(list(Token.objects.values())) + str(ada.session.items())
    assert tokens.authenticate(key) == ada.user


def test_only_its_owner_revokes_a_token(person):
    ada = person("ada")
    key = tokens.create(user=ada.user, name="laptop")
    path = f"/accounts/tokens/{Token.objects.get().pk}/revoke/"
    for other in (person("bob"), person("root", is_staff=True), person()):
        assert "laptop</bdi>" not in other.get("/accounts/tokens/").text
        assert "is revoked" not in other.post(path, follow=True).text
    assert tokens.authenticate(key)
    ada.post(path)
    assert tokens.authenticate(key) is None


def test_tokens_are_limited(person):
    ada = person("ada")
    pages = [ada.post("/accounts/tokens/", {"name": number}) for number in range(tokens.PER_USER + 1)]
    assert "Revoke one first" in pages[-1].text and Token.objects.count() == tokens.PER_USER


def test_the_export_has_ones_own_jobs_and_no_secret(person, finish, monkeypatch):
    monkeypatch.setattr(records, "EXPORT_PAGE", 2)
    ada, label = person("ada"), "=1+1 \x1b[31m"
    hidden = finish(ada.hide("Under the third step.", label=label))
    finish(ada.reveal(hidden.cover))
    ada.hide()
    person("bob").hide(label="Bob's")
    tokens.create(user=ada.user, name="laptop")
    data = streamed(ada.get("/history/export/"))
    export = json.loads(data)
    assert export["account"]["tokens"][0]["name"] == "laptop"
    assert [job["kind"] for job in export["jobs"]] == ["hide", "reveal", "hide"]
    assert (export["jobs"][2]["text"], export["jobs"][2]["label"]) == (hidden.cover, label)
    assert not any(
        word in data for word in (b"third step", b"plum river", b"\x1b", Token.objects.get().digest.encode())
    )


def test_an_empty_export(person):
    assert json.loads(streamed(person("ada").get("/history/export/")))["jobs"] == []


@pytest.mark.parametrize(("password", "left"), [("correct horse", ["bob"]), ("wrong", ["ada", "bob"])])
def test_deleting_an_account(person, password, left):
    ada, bob = person("ada"), person("bob")
    for client in (ada, bob):
        client.hide()
        tokens.create(user=client.user, name="laptop")
    ada.post("/accounts/delete/", {"password": password})
    assert sorted(User.objects.values_list("username", flat=True)) == left
    assert Job.objects.count() == Token.objects.count() == len(left)
