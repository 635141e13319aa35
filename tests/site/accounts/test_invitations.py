from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from stegoweb.accounts import first_admin, invitations
from stegoweb.accounts.models import Invitation
from stegoweb.jobs.signals import tidying
from tests.site.accounts.steps import sign_up, signed_in


@pytest.fixture(autouse=True)
def closed(settings, transactional_db):
    settings.ACCOUNT_SIGNUP_ENABLED = False


def test_one_admin_link_ends_them_all(person):
    link, other = first_admin.link(), first_admin.link()
    admin = person()
    assert sign_up(admin, path=link).url == "/admin/"
    assert admin.get("/admin/").status_code == 200
    assert first_admin.link() is None
    assert [sign_up(person(), "eve", each).status_code for each in (link, other)] == [404, 404]
    assert User.objects.count() == 1


def test_the_admin_link_dies_when_an_admin_is_made_another_way(person):
    link = first_admin.link()
    person("root", is_staff=True)
    assert sign_up(person(), path=link).status_code == 404


def test_someone_who_signed_up_first_can_use_the_admin_link(person):
    ada, link = person("ada"), first_admin.link()
    assert "Become the first admin" in ada.get(link).text
    assert ada.get("/admin/", follow=True).status_code == 403
    ada.post(link)
    assert ada.get("/admin/").status_code == 200


def test_an_invitation_lets_one_person_in(person):
    admin, guest = person("root", is_staff=True), person()
    link = admin.post("/admin/accounts/invitation/add/", {"note": "Ada"}).context["link"]
    assert link.split("/")[-2] not in str(list(Invitation.objects.values()))
    sign_up(guest, path=link, password2="a slip of the finger")
    sign_up(guest, path=link)
    assert signed_in(guest) and not User.objects.get(username="ada").is_staff
    assert sign_up(person(), "eve", link).status_code == 404


def test_an_invitation_makes_nobody_an_admin(person):
    ada = person("ada")
    ada.post(invitations.create(note="Ada"))
    assert not User.objects.get().is_staff


def test_a_deleted_invitation_is_dead(person):
    link = invitations.create(note="Ada")
    path = f"/admin/accounts/invitation/{Invitation.objects.get().pk}/delete/"
    person("root", is_staff=True).post(path, {"post": "yes"})
    assert person().get(link).status_code == 404


def test_an_old_invitation_is_dead_and_then_cleared(guest):
    link = invitations.create(note="Ada")
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert guest.get(link).status_code == 404
    tidying.send(None)
    assert not Invitation.objects.exists()


def test_an_office_at_one_ip_address_can_answer_its_invitations_at_once(person):
    for number in range(12):
        sign_up(person(), f"colleague{number}", invitations.create(note="A colleague"))
    assert User.objects.count() == 12
