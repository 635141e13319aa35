import os
import subprocess
import sys

import pytest
from django.contrib.auth.models import User

from tests.site.accounts.steps import PASSWORD, sign_in, sign_up, signed_in


def test_sign_up_out_and_in(guest):
    sign_up(guest)
    assert signed_in(guest)
    assert not User.objects.get().is_staff
    guest.post("/accounts/logout/")
    assert not signed_in(guest)
    sign_in(guest, " Ada ")
    assert signed_in(guest)


def test_a_weak_password_is_refused_and_the_name_kept(guest):
    page = sign_up(guest, password1="password123", password2="password123").text
    assert "too common" in page and 'value="ada"' in page
    assert not User.objects.exists()


def test_closed_sign_up(guest, settings):
    settings.ACCOUNT_SIGNUP_ENABLED = False
    assert "Sign-up is closed" in sign_up(guest).text
    assert not User.objects.exists()
    assert "/accounts/signup/" not in guest.get("/accounts/login/").text


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({}, "True True False"),
        ({"STEGOWEB_URL": "https://example.org"}, "False False False"),
        ({"STEGOWEB_URL": "https://example.org", "STEGOWEB_SIGNUP": "on"}, "False True False"),
        ({"STEGOWEB_SIGNUP": "off", "EMAIL_URL": "smtp+tls://me:pw@mail.example.org:587"}, "True False True"),
    ],
)
def test_a_public_address_turns_guests_and_sign_up_off(environment, expected):
    code = "import stegoweb.settings as s; print(s.ALLOW_GUESTS, s.ACCOUNT_SIGNUP_ENABLED, s.MAIL_ENABLED)"
    assert (
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment, text=True).strip()
        == expected
    )


def test_guessing_a_password_is_cut_off_at_both_doors(person):
    person("ada")
    guest = person()
    for _ in range(5):
        assert "not correct" in sign_in(guest, password="a guess").text
    assert "Too many failed" in sign_in(guest, password="correct horse").text
    guest.post("/admin/login/", {"username": "ada", "password": "correct horse"})
    assert not signed_in(guest)


def test_a_password_that_the_operator_sets_works_at_once(person, guest):
    user = person("ada").user
    pages = [sign_in(guest, name, "a guess") for name in ["ada", "ADA"] * 3]
    assert "Too many failed" in pages[-1].text
    user.set_password(PASSWORD)
    user.save()
    sign_in(guest)
    assert signed_in(guest)


def test_a_flood_of_sign_ins_gets_our_own_page(guest):
    pages = [guest.post("/accounts/login/") for _ in range(31)]
    assert pages[-1].status_code == 429 and "Too many tries" in pages[-1].text


def test_changing_the_password_signs_other_browsers_out(person):
    here, there = person("ada"), person()
    sign_in(there, password="correct horse")
    fields = {"oldpassword": "correct horse", "password1": PASSWORD, "password2": PASSWORD}
    assert here.post("/accounts/password/change/", fields).url == "/accounts/"
    assert signed_in(here) and not signed_in(there)


def test_no_reset_without_mail(guest):
    assert "Forgot" not in guest.get("/accounts/login/").text
    assert "Email" not in guest.get("/accounts/signup/").text
    assert guest.post("/accounts/password/reset/", {"email": "ada@example.org"}).status_code == 404


def test_a_guests_jobs_follow_them(guest):
    guest.hide(label="From before")
    sign_up(guest)
    assert User.objects.get().jobs.get().label == "From before"
    assert "From before" in guest.get("/history/").text
