"""A site at an https address, behind nginx, that signs in to a real mail server over TLS."""

import email
import email.policy
import re
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import quote

import httpx
import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from playwright.sync_api import expect

import harness
from harness.processes import free_port
from tests.site.accounts.steps import PASSWORD
from tests.site.browsing import press

# One certificate serves nginx and the mail server, and this name reaches both.
HOST = "localhost"
MAIL_LOGIN = ("post@example.org", "p@ss/word: 100%+")


class Inbox:
    def __init__(self):
        self.messages, self.logins = [], []

    async def handle_DATA(self, server, session, envelope):
        assert server.transport.get_extra_info("ssl_object") and session.authenticated
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def link(self):
        return re.search(r"https?://\S+", self.messages[-1].get_content())[0]


@contextmanager
def mail_server(site, *, login=MAIL_LOGIN, certificates=None):
    folder = certificates or site.certificates
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "fullchain.pem", folder / "privkey.pem")
    inbox = Inbox()

    def check(server, session, envelope, mechanism, given):
        inbox.logins.append((given.login.decode(), given.password.decode()))
        return AuthResult(success=inbox.logins[-1] == login, handled=False)

    security = {"tls_context": context, "require_starttls": True, "auth_required": True, "authenticator": check}
    server = Controller(inbox, hostname="127.0.0.1", port=site.mail_port, **security)
    server.start()
    try:
        yield inbox
    finally:
        server.stop()


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    """This site has a database of its own."""


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    folder, port, mail_port = tmp_path_factory.mktemp("mail"), free_port(), free_port()
    name, password = (quote(part, safe="") for part in MAIL_LOGIN)
    site = harness.Site(
        folder,
        STEGOWEB_URL=f"https://{HOST}:{port}",
        EMAIL_URL=f"smtp+tls://{name}:{password}@{HOST}:{mail_port}",
        SSL_CERT_FILE=folder / "fullchain.pem",
    )
    site.address, site.mail_port, site.certificates = f"https://{HOST}:{port}", mail_port, folder
    with harness.Nginx(folder, host=HOST, port=port, upstream=site.port), site:
        yield site


@pytest.fixture
def page(new_page):
    return new_page(ignore_https_errors=True)


def fill_in(page, fields):
    for label, value in fields.items():
        page.get_by_label(label, exact=True).fill(value)


def sign_up(page, link, name):
    page.goto(link)
    passwords = {"Password": PASSWORD, "Password again": PASSWORD}
    fill_in(page, {"Username": name, "Email (optional)": f"{name}@example.org", **passwords})
    page.get_by_role("button", name="Create account").dblclick(delay=40)
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def test_the_first_admin_confirms_an_address_and_resets_their_password(public, page):
    with mail_server(public) as inbox:
        links = [re.search(r"once: (\S+)", public.log())[1]]
        sign_up(page, links[0], "ada")
        links.append(inbox.link())
        page.goto(links[1])
        press(page, "Confirm")
        press(page, "Sign out")
        page.get_by_role("link", name="Sign in").first.click()
        page.get_by_text("Forgot your password?").click()
        page.get_by_label("Email").fill("ada@example.org")
        press(page, "Send the link")
        expect(page.get_by_role("heading")).to_have_text("Check your mail")
    links.append(inbox.link())
    page.goto(links[2])
    fill_in(page, {"New password": "another long one", "New password again": "another long one"})
    press(page, "Change password")
    expect(page.get_by_role("heading")).to_have_text("Your password is changed")

    assert all(link.startswith(f"{public.address}/accounts/") for link in links)
    assert inbox.logins == [MAIL_LOGIN] * 2
    assert {(message["From"], message["To"]) for message in inbox.messages} == {(f"stegoweb@{HOST}", "ada@example.org")}


def test_a_refused_sign_in_is_reported_and_the_password_is_not_logged(public, page):
    with mail_server(public, login=("someone", "else")) as inbox:
        sign_up(page, f"{public.address}/accounts/signup/", "bob")
    expect(page.get_by_text("The mail could not be sent")).to_be_visible()
    assert inbox.messages == []
    assert "SMTPAuthenticationError" in public.log() and MAIL_LOGIN[1] not in public.log()


def test_a_mail_server_with_an_unknown_certificate_gets_no_password(public, page, tmp_path):
    harness.Nginx(tmp_path, host=HOST, port=0, upstream=0)  # Never started: it only makes a certificate.
    with mail_server(public, certificates=tmp_path) as inbox:
        sign_up(page, f"{public.address}/accounts/signup/", "cy")
    expect(page.get_by_text("The mail could not be sent")).to_be_visible()
    assert inbox.logins == [] and "SSLCertVerificationError" in public.log()


def test_two_sign_ups_at_the_same_moment_both_end_signed_in(public):
    def sign_up_without_scripts(_):
        with httpx.Client(base_url=public.address, verify=False, trust_env=False, timeout=60) as browser:
            token = browser.get("/accounts/signup/").cookies["stegoweb_csrf"]
            fields = {"username": "dee", "password1": PASSWORD, "password2": PASSWORD, "csrfmiddlewaretoken": token}
            answer = browser.post("/accounts/signup/", data=fields, headers={"Origin": public.address})
            return answer.status_code, browser.get("/accounts/").status_code

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(sign_up_without_scripts, range(2))) == [(302, 200)] * 2
