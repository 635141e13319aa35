"""Forms that are sent twice, or too late."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from stegoweb.accounts import first_admin, invitations, tokens
from stegoweb.accounts.adapter import Adapter
from stegoweb.accounts.models import Invitation, Token
from stegoweb.jobs.models import Job
from tests.site.accounts.steps import as_filled_in, sign_in, sign_up, signed_in

DOORS = [lambda: "/accounts/signup/", lambda: invitations.create(note="Ada"), first_admin.link]


@pytest.mark.parametrize("door", DOORS, ids=["open", "invited", "first admin"])
def test_the_second_click_on_create_account_signs_in(person, door):
    path, second = door(), person()
    sign_up(person(), path=path)  # The browser never reads this answer.
    assert sign_up(second, path=path).status_code == 302
    assert signed_in(second) and User.objects.count() == 1


def test_a_name_that_is_taken_after_the_form_checked_it(person, monkeypatch):
    person("ada")
    monkeypatch.setattr(Adapter, "clean_username", lambda self, name, **_: name)
    guest, link = person(), invitations.create(note="Ada")
    for path in ("/accounts/signup/", link):
        assert "already exists" in sign_up(guest, path=path).text
    assert not signed_in(guest) and Invitation.objects.exists()


def test_signing_up_is_no_way_round_the_limit_on_guesses(person):
    sign_up(person())
    guest = person()
    for _ in range(5):
        sign_up(guest, password1="a long wrong guess")
    sign_up(guest)
    assert not signed_in(guest)


def test_signing_up_does_not_sign_in_to_an_older_account(person, guest):
    sign_up(person())
    User.objects.update(date_joined=timezone.now() - timedelta(minutes=2))
    assert "already exists" in sign_up(guest).text and not signed_in(guest)


@pytest.mark.parametrize(
    ("path", "field", "model"),
    [("/accounts/tokens/", "name", Token), ("/admin/accounts/invitation/add/", "note", Invitation)],
)
def test_a_reload_makes_nothing_new_but_a_new_form_does(person, path, field, model):
    admin = person("root", is_staff=True)
    form = as_filled_in(admin, path, **{field: "laptop"})
    admin.post(path, form)
    assert "is made already" in admin.post(path, form, follow=True).text
    assert model.objects.count() == 1
    admin.post(path, as_filled_in(admin, path, **{field: "laptop"}))
    assert model.objects.count() == 2


def test_revoking_a_token_twice(person):
    ada = person("ada")
    tokens.create(user=ada.user, name="laptop")
    path = f"/accounts/tokens/{Token.objects.get().pk}/revoke/"
    assert "is revoked" in ada.post(path, follow=True).text
    assert "gone already" in ada.post(path, follow=True).text


@pytest.mark.parametrize(
    ("path", "page"),
    [
        ("/accounts/tokens/1/revoke/", "/accounts/tokens/"),
        ("/accounts/tokens/", "/accounts/tokens/"),
        ("/history/delete/", "/history/"),
        ("/history/{job}/delete/", "/history/"),
        ("/admin/catalog/languagemodel/1/do/install/", "/admin/catalog/languagemodel/"),
    ],
)
def test_a_form_sent_after_the_session_ended_leads_back_to_its_page(person, settings, path, page):
    settings.ALLOW_GUESTS = False
    root = person("root", is_staff=True)
    job = root.hide()
    root.logout()
    asked = root.post(path.format(job=job.id), follow=True)
    assert "that was not done" in asked.text
    back = sign_in(root, "root", "correct horse", next=asked.context["redirect_field_value"])
    landed = root.get(back.url, follow=True)
    assert (landed.status_code, landed.request["PATH_INFO"]) == (200, page)
    assert Job.objects.get() == job
