"""Single sign-on, against a real provider."""

import re

import httpx
import pytest
from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.core import mail

from harness.processes import free_port
from stegoweb.accounts import first_admin, invitations, mailing
from stegoweb.accounts.models import Invitation
from tests.site.accounts.steps import app_code, grow_stale, read_settings, set_up_app, sign_in, sign_up, signed_in


def configure(settings, provider, **changes):
    app = {"provider_id": "sso", "client_id": provider.client_id, "secret": provider.client_secret, **changes}
    app["settings"] = {"server_url": settings.OIDC_ISSUER, "oauth_pkce_enabled": True}
    settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [app]}}


@pytest.fixture(autouse=True)
def organisation(settings, provider):
    settings.OIDC_ISSUER, settings.OIDC_DOMAINS, settings.ACCOUNT_SIGNUP_ENABLED = (
        provider.issuer,
        ["example.org"],
        False,
    )
    configure(settings, provider)


@pytest.fixture
def answer(provider):
    """The address to which the provider sends this person back."""

    def get(client, name, **fields):
        leaving = client.post("/accounts/sso/", fields)
        with httpx.Client(trust_env=False) as browser:
            form = browser.get(leaving["Refresh"].removeprefix("0; url="), follow_redirects=True)
            typed = {"username": name, "password": provider.password}
            typed["csrfmiddlewaretoken"] = re.search(r'value="(\w{64})"', form.text)[1]
            return browser.send(browser.post(form.url, data=typed).next_request).headers["Location"]

    return get


@pytest.fixture
def sign_on(answer):
    return lambda client, name, **fields: client.get(answer(client, name, **fields))


def name_of(client):
    return client.get("/accounts/").context["user"].username


def test_a_colleague_gets_one_account_and_lands_where_they_were_going(person, sign_on):
    for client in (person(), person()):
        assert sign_on(client, "ada", next="/history/").url == "/history/"
        assert name_of(client) == "ada"
    user = User.objects.get()
    assert not user.has_usable_password() and not user.is_staff
    assert EmailAddress.objects.get(verified=True).email == "ada@example.org"


@pytest.mark.parametrize("name", ["outsider", "claimant", "nameless"])
def test_being_known_to_the_provider_is_not_enough_unless_the_operator_says_so(guest, sign_on, settings, name):
    refusal = sign_on(guest, name)
    assert refusal.status_code == 403 and "No account here yet" in refusal.text
    assert not User.objects.exists()
    settings.OIDC_DOMAINS = ["*"]
    sign_on(guest, name)
    assert signed_in(guest)


def test_an_invitation_admits_one_outsider_by_its_link_or_its_address(person, sign_on):
    link, first, second = invitations.create(note="A visitor"), person(), person()
    for client in (first, second):
        client.get(link)
    sign_on(first, "nameless")
    assert signed_in(first) and sign_on(second, "claimant").status_code == 403

    mailing.queue(["olga@elsewhere.example"], by="root")
    sign_on(olga := person(), "outsider")
    assert name_of(olga) == "olga" and not Invitation.objects.exists()


@pytest.mark.parametrize(
    ("confirmed_here", "name", "joins"), [(True, "ada", True), (False, "ada", False), (True, "claimant", False)]
)
def test_an_account_is_joined_only_by_an_address_that_both_sides_confirmed(
    person, guest, sign_on, settings, confirmed_here, name, joins
):
    settings.OIDC_DOMAINS = ["*"]
    EmailAddress.objects.create(user=person("ada").user, email="ada@example.org", verified=confirmed_here)
    sign_on(guest, name)
    assert (name_of(guest) == "ada") == joins
    assert User.objects.get(username="ada").check_password("correct horse")


def test_whoever_inherits_an_address_does_not_inherit_the_account(person, guest, sign_on):
    sign_on(person(), "ada")
    sign_on(guest, "ada-the-second")
    assert name_of(guest) != "ada"


def test_an_id_from_one_provider_means_nothing_at_the_next(person, guest, sign_on, settings):
    settings.OIDC_DOMAINS = ["*"]
    sign_on(person(), "nameless")
    settings.OIDC_ISSUER = "https://another.example"
    sign_on(guest, "nameless")
    assert User.objects.count() == 2


def test_connecting_an_account_asks_for_its_password_first(person, guest, sign_on):
    olga = person("olga")
    asking = sign_on(olga, "outsider", process="connect")
    assert sign_on(person(), "outsider").status_code == 403
    assert olga.post(asking.url, {"password": "correct horse"}).url == "/accounts/"
    sign_on(guest, "outsider")
    assert name_of(guest) == "olga"


def test_the_second_factor_and_switching_off_hold_here_too(person, sign_on, settings):
    settings.SECOND_FACTOR = "everyone"
    sign_on(ada := person(), "ada")
    assert not signed_in(ada)
    key = set_up_app(ada)
    check = sign_on(ada := person(), "ada").url
    assert not signed_in(ada)
    ada.post(check, {"code": app_code(key)})
    assert signed_in(ada)
    User.objects.update(is_active=False)
    assert sign_on(person(), "ada").url == "/accounts/inactive/"


def test_an_account_without_a_password_cannot_get_one_and_signs_in_again_to_leave(guest, person, sign_on, settings):
    settings.MAIL_ENABLED = True
    sign_on(guest, "ada")
    assert guest.get("/accounts/password/change/").url == "/accounts/"
    person().post("/accounts/password/reset/", {"email": "ada@example.org"})
    assert mail.outbox == []

    grow_stale(guest)
    assert guest.post("/accounts/delete/").url.startswith("/accounts/sso/again/")
    sign_on(guest, "ada")
    assert User.objects.exists()
    guest.post("/accounts/delete/")
    assert not User.objects.exists()


def test_with_passwords_off_only_the_provider_lets_anyone_in(person, guest, sign_on, settings):
    person("olga")
    settings.PASSWORDS_ENABLED, settings.ACCOUNT_SIGNUP_ENABLED, link = False, True, first_admin.link()
    assert 'type="password"' not in guest.get("/accounts/login/").text + guest.get(link).text
    assert "takes no passwords" in sign_in(guest, "olga", "correct horse").text
    sign_up(guest)
    sign_up(guest, path=link)
    assert User.objects.count() == 1

    settings.ACCOUNT_SIGNUP_ENABLED = False
    sign_on(guest, "nameless")
    guest.post(link)
    assert guest.get("/admin/").status_code == 200


def test_an_answer_works_once_and_only_in_the_browser_that_asked(person, guest, answer):
    address = answer(guest, "ada")
    assert "did not work" in person().get(address).text
    guest.get(address)
    assert guest.get(address).url == "/" and signed_in(guest)


def test_a_refusal_at_the_provider_leads_back(guest, answer):
    address = re.sub(r"code=\w+", "error=access_denied", answer(guest, "ada"))
    assert "cancelled or not allowed" in guest.get(address, follow=True).text


def test_a_wrong_secret_and_a_provider_that_is_down_are_explained(guest, sign_on, settings, provider, caplog):
    configure(settings, provider, secret="MARK-mistyped")
    assert "did not work" in sign_on(guest, "ada").text
    assert "invalid_client" in caplog.text and "MARK" not in caplog.text
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    configure(settings, provider)
    assert "could not be reached" in guest.post("/accounts/sso/").text


def test_settings_that_cannot_work_stop_the_site(tmp_path, provider):
    plain = provider.settings | {"STEGOWEB_OIDC_ISSUER": "http://login.example.org"}
    assert "https://" in read_settings(tmp_path, "1", **plain)
    assert "CLIENT_SECRET" in read_settings(tmp_path, "1", STEGOWEB_OIDC_ISSUER=provider.issuer)
    assert "nobody can sign in" in read_settings(tmp_path, "1", STEGOWEB_PASSWORDS="off")
