import re
from io import StringIO

import pytest
from allauth.mfa.models import Authenticator
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.urls import get_resolver

from stegoweb.accounts import people, tokens
from stegoweb.accounts.sessions import ReadOnlySession
from tests.site.accounts.steps import (
    PASSWORD,
    app_code,
    grow_stale,
    read_settings,
    set_up_app,
    sign_in,
    sign_up,
    signed_in,
)

OVERVIEW = "/accounts/second-factor/"
CHECK = OVERVIEW + "check/"


@pytest.fixture
def ada(person):
    sign_up(client := person())
    client.user = User.objects.get()
    return client


def try_code(client, code):
    assert sign_in(client).url == CHECK
    client.post(CHECK, {"code": code})
    return signed_in(client)


def test_a_password_alone_no_longer_signs_in_and_a_code_works_once(ada, person):
    code = app_code(set_up_app(ada))
    assert not try_code(person(), "000000" if code != "000000" else "111111")
    assert try_code(person(), f"{code[:3]} {code[3:]}")
    assert not try_code(person(), code)


def test_a_recovery_code_works_once_and_until_new_ones_are_made(ada, person):
    set_up_app(ada)
    first, second, *_ = ada.get(OVERVIEW + "codes/download/").text.split()
    assert try_code(person(), first)
    assert not try_code(person(), first)
    assert "9 left" in ada.get(OVERVIEW).text
    ada.post(OVERVIEW + "codes/new/")
    assert not try_code(person(), second)


def test_guessing_codes_is_limited(ada, person):
    key = set_up_app(ada)
    sign_in(guesser := person())
    for _ in range(5):
        guesser.post(CHECK, {"code": "wrong"})
    assert "Too many" in guesser.post(CHECK, {"code": app_code(key)}).text


def test_the_key_outlasts_a_reload_and_a_slip_and_the_form_can_be_sent_twice(ada):
    path = OVERVIEW + "app/add/"
    key = ada.get(path).context["form"].secret
    assert key in ada.get(path).text and not ada.get(path).context["form"].errors
    assert key in ada.post(path, {"code": "wrong"}).text
    assert [ada.post(path, {"code": app_code(key)}).url for _ in range(2)] == [OVERVIEW + "codes/", OVERVIEW]
    assert [ada.post(OVERVIEW + "app/remove/").url for _ in range(2)] == [OVERVIEW, OVERVIEW]
    assert not Authenticator.objects.exists()


def test_an_open_browser_is_not_enough_to_change_or_read_a_factor(ada):
    set_up_app(ada)
    grow_stale(ada)
    for page in ("app/remove/", "passkeys/add/", "codes/", "codes/new/", "codes/download/"):
        assert ada.get(OVERVIEW + page).url.startswith("/accounts/reauthenticate/"), page
    ada.post("/accounts/reauthenticate/", {"password": PASSWORD})
    assert ada.get(OVERVIEW + "codes/").status_code == 200


def test_a_first_factor_signs_out_the_browsers_that_never_used_it(ada, person, settings):
    settings.SECOND_FACTOR = "everyone"
    sign_in(other := person())
    set_up_app(ada)
    assert signed_in(ada)
    assert other.get("/accounts/").url.startswith("/accounts/login/")


def plain_paths(patterns, prefix="/"):
    for each in patterns:
        if hasattr(each, "url_patterns"):
            yield from plain_paths(each.url_patterns, prefix + str(each.pattern))
        elif not re.search(r"[<(^]", path := prefix + str(each.pattern)):
            yield path


def test_where_one_is_required_nothing_else_opens_until_it_is_set_up(ada, settings, finish):
    User.objects.update(is_staff=True)
    job = finish(ada.hide())
    bearer = {"Authorization": f"Bearer {tokens.create(user=ada.user, name='script')}"}
    settings.SECOND_FACTOR = "everyone"

    paths = [path for path in plain_paths(get_resolver().url_patterns) if not path.startswith("/api/")]
    assert len(paths) > 50
    still_open = {path for path in [*paths, f"/jobs/{job.id}/"] if ada.get(path).get("Location") != OVERVIEW}
    setting_up = {"second-factor/", "second-factor/app/add/", "second-factor/passkeys/add/", "reauthenticate/"}
    ways_in_and_out = {"sso/", "sso/callback/", "sso/again/", "logout/"}
    assert still_open == {f"/accounts/{page}" for page in setting_up | ways_in_and_out} | {"/contacts/end-session/"}
    assert ada.send("/", secret="Mine.").json()["code"] == "second_factor_required"
    refusal = ada.get("/api/history", headers=bearer)
    assert (refusal.status_code, refusal.json()["code"]) == (403, "second_factor_required")
    assert not ReadOnlySession(ada.session.session_key).user().is_authenticated

    set_up_app(ada)
    assert ada.get(f"/jobs/{job.id}/").status_code == ada.get("/api/history", headers=bearer).status_code == 200
    assert ReadOnlySession(ada.session.session_key).user() == ada.user


def test_it_can_be_required_of_admins_alone(person, guest, settings):
    settings.SECOND_FACTOR = "admins"
    assert person("root", is_staff=True).get("/admin/").url == OVERVIEW
    assert signed_in(person("ada")) and guest.get("/").status_code == 200


def test_an_admin_resets_a_lost_factor(ada, person):
    admin, path = person("root", is_staff=True), f"/admin/auth/user/{ada.user.pk}/change/"
    assert "Reset the second factor" not in admin.get(path).text
    set_up_app(ada)
    admin.post(path, {"is_active": "on"})
    assert signed_in(ada)
    admin.post(path, {"is_active": "on", "reset_second_factor": "on"})
    assert not signed_in(ada)
    sign_in(ada)
    assert signed_in(ada)


def test_whoever_waits_at_the_check_can_sign_in_once_the_factor_is_reset(ada, guest):
    set_up_app(ada)
    assert sign_in(guest).url == CHECK
    people.reset_second_factor(ada.user, by="root")
    assert "Stay signed in" in guest.get(CHECK, follow=True).text
    sign_in(guest)
    assert signed_in(guest)


def test_the_operator_resets_the_only_admins(ada):
    set_up_app(ada)
    call_command("reset_second_factor", "Ada", stdout=StringIO())
    assert not Authenticator.objects.exists()
    with pytest.raises(CommandError, match="No account"):
        call_command("reset_second_factor", "nobody")


def test_a_misspelt_requirement_stops_the_site(tmp_path):
    assert "optional, admins or everyone" in read_settings(tmp_path, "1", STEGOWEB_SECOND_FACTOR="on")
