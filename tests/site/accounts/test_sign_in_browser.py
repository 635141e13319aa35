"""Single sign-on and passkeys in Chromium, under the site's content security policy."""

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import harness
from tests.site.browsing import press
from tests.site.panel.browsing import follow


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    """This site has a database of its own."""


def plug_in_authenticator(page):
    devtools = page.context.new_cdp_session(page)
    devtools.send("WebAuthn.enable")
    options = {"protocol": "ctap2", "transport": "internal", "hasUserVerification": True, "isUserVerified": True}
    return devtools, devtools.send("WebAuthn.addVirtualAuthenticator", {"options": options})


def open_socket(page, url, job):
    cookies = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in page.context.cookies(url))
    address = f"{url.replace('http', 'ws')}/jobs/{job}/socket"
    with connect(address, origin=url, additional_headers={"Cookie": cookies}, proxy=None) as socket:
        return socket.recv(30)


def test_from_the_provider_through_a_required_passkey(tmp_path, new_page, provider):
    settings = {
        "STEGOWEB_SECOND_FACTOR": "everyone",
        "STEGOWEB_OIDC_NAME": "Acme",
        "STEGOWEB_OIDC_DOMAINS": "example.org",
    }
    settings |= {"STEGOWEB_SIGNUP": "off", "PORT": provider.site_port, **provider.settings}
    with harness.Site(tmp_path, **settings) as site:
        url, page = f"http://localhost:{site.port}", new_page()
        devtools, authenticator = plug_in_authenticator(page)
        page.goto(f"{url}/accounts/login/")
        press(page, "Continue with Acme")
        page.wait_for_url(f"http://127.0.0.1:{provider.port}/**")
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password").fill(provider.password)
        press(page, "Log in")
        expect(page.get_by_text("This site requires a second factor")).to_be_visible()

        job = site.shell("print(User.objects.get().jobs.create(kind='hide', state='cancelled').id)")
        with pytest.raises(InvalidStatus, match="404"):
            open_socket(page, url, job)

        follow(page, "Add a passkey")
        page.get_by_label("Name").fill("Laptop")
        page.get_by_label("Name").press("Enter")
        expect(page.get_by_role("heading", name="Your recovery codes")).to_be_visible()
        codes = page.locator("#codes").inner_text().split()
        assert "cancelled" in open_socket(page, url, job)
        follow(page, "Done")
        follow(page, "Add a passkey")
        press(page, "Add the passkey")
        expect(page.get_by_role("alert")).to_contain_text("already has a passkey")

        def sign_in_again():
            press(page, "Sign out")
            follow(page, "Sign in")
            press(page, "Continue with Acme")
            press(page, "Use a passkey")

        sign_in_again()
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()

        devtools.send("WebAuthn.clearCredentials", authenticator)
        sign_in_again()
        expect(page.get_by_role("alert")).to_contain_text("No passkey was given")
        page.get_by_label("Code").fill(codes[0])
        press(page, "Sign in")
        follow(page, "Account")
        follow(page, "Manage second factor")
        follow(page, "Remove Laptop")
        press(page, "Remove")
        expect(page.get_by_text("This site requires a second factor")).to_be_visible()
        assert "Traceback" not in site.log()
