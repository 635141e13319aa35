"""The examples in docs/api.md and the docs page, against a real server."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.site.browsing import press

MANUAL = Path(__file__).parents[3] / "docs" / "api.md"
MAKE_TOKEN = """
from stegoweb.accounts import tokens
print(tokens.create(user=User.objects.create_user("reader-of-docs"), name="docs"))
"""


@pytest.fixture(scope="module")
def token(site):
    return site.shell(MAKE_TOKEN)


@pytest.fixture
def shell(site, token, tmp_path):
    if not (shutil.which("curl") and shutil.which("jq")):
        pytest.skip("The examples need curl and jq.")
    environment = os.environ | {"SITE": site.url, "TOKEN": token, "no_proxy": "127.0.0.1"}
    return lambda script: subprocess.check_output(["bash", "-euc", script], env=environment, cwd=tmp_path, text=True)


def test_the_manuals_examples(shell, tmp_path):
    message, file = re.findall(r"```sh\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    assert shell(message) == "Meet at nine.\n"
    (tmp_path / "key.bin").write_bytes(bytes(range(100)))
    shell(file)
    assert (tmp_path / "copy.bin").read_bytes() == bytes(range(100))


def test_the_manuals_sealed_round_trip(site, token, monkeypatch, capsys):
    (program,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    for name, value in {"SITE": site.url, "TOKEN": token, "no_proxy": "127.0.0.1"}.items():
        monkeypatch.setenv(name, value)
    exec(program, {})
    assert capsys.readouterr().out == "Meet at nine.\n"


def test_the_docs_page_works_from_our_own_files(site, token, shell, new_page):
    page, requests = new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{site.url}/api/docs")
    assert '"state": "succeeded"' in shell(page.locator("#example").inner_text())

    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(token)
    press(page, "Apply credentials")
    page.locator(".modal-ux .btn-done").click()
    page.get_by_text("List the models to hide with").click()
    press(page, "Try it out")
    press(page, "Execute")
    expect(page.locator(".live-responses-table")).to_contain_text("gutenberg")
    assert all(url.startswith((site.url, "data:")) for url in requests)
