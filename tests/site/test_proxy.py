"""One STEGOWEB_URL, behind docker/nginx.conf with TLS."""

import httpx
import pytest
from playwright.sync_api import expect

import harness
from harness.processes import free_port
from tests.site.browsing import cover, press, reveal
from tests.site.faults import PASSPHRASE

HOST = "stegoweb.test"


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("proxy"), free_port()
    site = harness.Site(folder, STEGOWEB_URL=f"https://{HOST}:{port}/")
    with harness.Nginx(folder, host=HOST, port=port, upstream=site.port), site:
        site.shell("from django.contrib.auth.models import User; User.objects.create_user('ada', password='pw')")
        site.address = f"https://{HOST}:{port}"
        yield site


def test_a_user_signs_in_hides_and_reveals_over_tls_and_secure_websockets(public, new_page):
    page, frames = new_page(ignore_https_errors=True), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda _: frames.append(socket.url)))
    assert "max-age=31536000" in page.goto(public.address).headers["strict-transport-security"]
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill("pw")
    press(page, "Sign in")
    page.get_by_label("Secret message").fill("Meet at nine.")
    page.get_by_label("Passphrase").fill(PASSPHRASE)
    press(page, "Hide")
    reveal(page, public.address, cover(page), passphrase=PASSPHRASE)
    expect(page.get_by_label("Revealed message")).to_have_value("Meet at nine.")
    assert frames and all(url.startswith(f"wss://{HOST}:") for url in frames)
    assert {cookie["secure"] for cookie in page.context.cookies()} == {True}
    assert page.goto(f"{public.address}/metrics").status == 404


def test_other_hosts_are_refused_and_plain_http_is_sent_to_https(public):
    assert httpx.get(public.url, trust_env=False).status_code == 400
    assert httpx.get(public.url, headers={"Host": HOST}, trust_env=False).headers["Location"] == f"https://{HOST}/"


def test_nginx_logs_no_one_time_link_while_the_site_is_down(tmp_path):
    with harness.Nginx(tmp_path, host=HOST, port=free_port(), upstream=free_port()) as nginx:
        link = f"https://127.0.0.1:{nginx.port}/accounts/password/reset/key/one-time-key/"
        assert httpx.get(link, verify=False, trust_env=False).status_code == 502
    assert "one-time-key" not in nginx.log()
