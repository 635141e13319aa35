import re
import socket

import pytest
from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.db import connection

from stegoweb.accounts import invitations
from stegoweb.accounts.adapter import Adapter
from tests.site.accounts.steps import PASSWORD, sign_in, sign_up, signed_in

ADDRESS = "ada@example.org"
NEW_PASSWORD = "another long one"


@pytest.fixture(autouse=True)
def mail(settings, mailoutbox):
    settings.MAIL_ENABLED = True
    settings.ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*", "password2*"]
    settings.ACCOUNT_EMAIL_VERIFICATION = "optional"
    return mailoutbox


@pytest.fixture
def cut_mail(settings):
    """Call it to point the site at a port that refuses connections."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))

        def cut():
            settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
            settings.EMAIL_HOST, settings.EMAIL_PORT = deaf.getsockname()

        yield cut


@pytest.fixture
def unconfirmed(person):
    client = person()
    sign_up(client, email=ADDRESS)
    client.get("/accounts/")  # Reads the messages.
    return client


@pytest.fixture
def ada(unconfirmed, mail):
    unconfirmed.post(link_in(mail.pop()), follow=True)
    return unconfirmed


def link_in(message):
    return re.search(r"http://testserver(\S+)", message.body)[1]


def manage(client, action, email=ADDRESS):
    return client.post("/accounts/email/", {"email": email, f"action_{action}": ""}, follow=True)


def give_password(client, password=PASSWORD):
    return client.post("/accounts/reauthenticate/", {"password": password, "next": "/accounts/email/"}, follow=True)


def ask_for_reset(client, email=ADDRESS):
    return client.post("/accounts/password/reset/", {"email": email}, follow=True)


def reset(client, message):
    form = client.get(link_in(message)).url
    return client.post(form, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}, follow=True)


def addresses():
    return list(EmailAddress.objects.order_by("pk").values_list("email", "verified"))


def test_reset_by_mail(ada, person, mail):
    guest = person()
    assert "Forgot" in guest.get("/accounts/login/").text
    assert "Check your mail" in ask_for_reset(guest, ADDRESS.upper()).text
    assert "Your password is changed" in reset(guest, mail[-1]).text
    assert "used or out of date" in person().get(link_in(mail[-1]), follow=True).text
    sign_in(guest, password=NEW_PASSWORD)
    assert signed_in(guest) and not signed_in(ada)


def test_a_reset_lifts_the_block_that_wrong_passwords_set(ada, guest, mail):
    pages = [sign_in(guest, password="a guess") for _ in range(6)]
    assert "Too many failed" in pages[-1].text
    ask_for_reset(guest)
    reset(guest, mail[-1])
    sign_in(guest, password=NEW_PASSWORD)
    assert signed_in(guest)


def test_an_unconfirmed_address_gets_no_reset_link(unconfirmed, guest, mail):
    mail.clear()
    assert "Check your mail" in ask_for_reset(guest).text
    assert mail == []
    assert "not confirmed yet" in unconfirmed.get("/accounts/").text


def test_a_switched_off_account_gets_no_reset_link(ada, guest, mail):
    User.objects.update(is_active=False)
    ask_for_reset(guest)
    assert mail == []


def test_whoever_gets_the_mail_by_mistake_cannot_confirm(unconfirmed, person, mail):
    link = link_in(mail[-1])
    assert person().post(link).url.startswith("/accounts/login/")
    assert "for another account" in person("eve").post(link, follow=True).text
    assert addresses() == [(ADDRESS, False)]


def test_confirming_in_another_browser_and_twice(unconfirmed, guest, mail):
    link = link_in(mail[-1])
    assert sign_in(guest, next=link).url == link
    assert f"Is {ADDRESS} your address?" in guest.get(link).text
    assert guest.post(link).url == "/accounts/"
    assert "This link is used" in guest.post(link, follow=True).text
    assert addresses() == [(ADDRESS, True)]


def test_only_a_confirmed_address_blocks_a_sign_up(unconfirmed, person, mail):
    owner = person()
    sign_up(owner, "owner", email=ADDRESS)
    owner.post(link_in(mail[1]))
    unconfirmed.post(link_in(mail[0]))
    assert EmailAddress.objects.get(verified=True).user.username == "owner"
    assert "already registered" in sign_up(person(), "late", email=ADDRESS).text
    mail.clear()
    ask_for_reset(person())
    assert ["username is owner" in message.body for message in mail] == [True]


def test_changing_the_address_asks_for_the_password(ada, guest, mail):
    assert "Enter your password" in manage(ada, "add", "new@example.org").text
    assert "Incorrect password" in give_password(ada, "a guess").text
    assert addresses() == [(ADDRESS, True)] and mail == []
    assert "on its way to new@example.org" in give_password(ada).text

    # The old address is the one that counts until the new one is confirmed.
    ask_for_reset(guest, "new@example.org")
    ask_for_reset(guest)
    assert [message.to for message in mail] == [["new@example.org"], [ADDRESS]]
    ada.post(link_in(mail[0]))
    assert addresses() == [("new@example.org", True)]
    assert "used or out of date" in guest.get(link_in(mail[1]), follow=True).text


def test_removing_the_address_asks_for_the_password(ada, guest, mail):
    assert "Enter your password" in manage(ada, "remove").text
    assert addresses() == [(ADDRESS, True)]
    give_password(ada)
    assert manage(ada, "remove").status_code == 200
    ask_for_reset(guest)
    assert (addresses(), User.objects.get().email, mail) == ([], "", [])


def test_the_link_can_be_sent_again_but_not_without_end(unconfirmed, mail):
    pages = [manage(unconfirmed, "send").text for _ in range(3)]
    assert ["on its way" in page for page in pages] == [True, True, False]
    assert "Send another in ten minutes" in pages[-1] and len(mail) == 3


def test_a_failed_mail_is_never_called_sent_and_can_be_tried_again(guest, cut_mail, settings, mail):
    working = settings.EMAIL_BACKEND
    cut_mail()
    sign_up(guest, email=ADDRESS)
    pages = [guest.get("/accounts/"), *(manage(guest, "send") for _ in range(3))]
    for page in pages:
        assert page.text.count("could not be sent") == 1
        assert not any(ADDRESS in str(message) for message in page.context["messages"])
    settings.EMAIL_BACKEND = working
    assert "on its way" in manage(guest, "send").text and len(mail) == 1


def test_a_failed_reset_mail_keeps_the_form(ada, guest, cut_mail):
    cut_mail()
    page = ask_for_reset(guest).text
    assert "could not be sent" in page and f'value="{ADDRESS}"' in page and "on its way" not in page


def test_a_sign_up_holds_no_transaction_while_it_waits_for_the_mail_server(guest, monkeypatch):
    in_transaction = []
    monkeypatch.setattr(Adapter, "send_mail", lambda *_: in_transaction.append(connection.in_atomic_block))
    sign_up(guest, path=invitations.create(note="Ada"), email=ADDRESS)
    assert in_transaction == [False]


def test_a_link_takes_no_port_from_the_request(ada, guest, mail, settings):
    settings.SITE_URL, settings.SITE_URL_IS_GIVEN = "https://testserver", True
    guest.post("/accounts/password/reset/", {"email": ADDRESS}, headers={"Host": "testserver:8443"})
    assert "https://testserver/accounts/password/reset/key/" in mail[-1].body
