"""A slip that the library undoes is reported wherever the secret is shown."""

import os
import subprocess
import sys
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

import stego
from stegoweb.accounts import tokens
from tests.library.support import seeded_by
from tests.site.browsing import PASSPHRASE, reveal

SECRET = "Meet me at the north gate at nine on Friday, and bring the blue folder."


class Slip(NamedTuple):
    text: str
    received: str
    read: str


@pytest.fixture(scope="module")
def slip():
    """A cover with a wrong letter in one long word."""
    with seeded_by("a slip"):
        words = stego.hide(SECRET, PASSPHRASE, candidates=2).text.split(" ")
    at = next(at for at in range(8, len(words)) if words[at].isalpha() and len(words[at]) > 5)
    words[at] = words[at][:2] + ("z" if words[at][2] == "q" else "q") + words[at][3:]
    text = " ".join(words)
    ((received, read),) = stego.reveal_details(text, PASSPHRASE).mended
    assert received == words[at]
    return Slip(text, received, read)


def test_the_servers_page(slip, guest, finish):
    page = guest.get(finish(guest.reveal(slip.text)).get_absolute_url()).text
    assert 'data-part="mended">' in page
    assert f"“{slip.received}” as “{slip.read}”" in page


def test_the_api(slip, person, run_jobs):
    ada = person("ada")
    headers = {"Authorization": f"Bearer {tokens.create(user=ada.user, name='t')}"}
    order = {"text": slip.text, "passphrase": PASSPHRASE}
    job = ada.post("/api/reveal", order, content_type="application/json", headers=headers).json()
    run_jobs()
    (found,) = ada.get(f"/api/jobs/{job['id']}", headers=headers).json()["secrets"]
    assert (found["secret"], found["mended"]) == (SECRET, [[slip.received, slip.read]])


def test_a_sealed_page(slip, site, new_page):
    page = new_page()
    reveal(page, site.url, slip.text)
    expect(page.get_by_label("Revealed message")).to_have_value(SECRET)
    expect(page.get_by_text(f"“{slip.received}” as “{slip.read}”")).to_be_visible()


def test_the_command_says_it_on_standard_error(slip):
    command = [sys.executable, "-m", "stego", "reveal"]
    environment = os.environ | {"STEGO_PASSPHRASE": PASSPHRASE}
    result = subprocess.run(command, input=slip.text, env=environment, capture_output=True, text=True, check=True)
    assert result.stdout == SECRET
    assert f"{slip.received!r} as {slip.read!r}" in result.stderr
