"""Today's server, started on a database of commit a356939, with models that it trained and covers that it wrote."""

import json
import lzma
import re
from pathlib import Path

import httpx
import pytest

import harness
import stego

HERE = Path(__file__).parent
FACTS = json.loads((HERE / "facts.json").read_text())


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    site = harness.Site(tmp_path_factory.mktemp("upgraded"), STEGOWEB_SECRET_KEY=FACTS["site_key"])
    site.data.mkdir()
    (site.data / "stegoweb.sqlite3").write_bytes(lzma.decompress((HERE / "stegoweb.sqlite3.xz").read_bytes()))
    with site:
        yield site
    assert "Traceback" not in site.log()


@pytest.fixture
def api(upgraded):
    headers = {"Authorization": f"Bearer {FACTS['token']}"}
    with httpx.Client(base_url=f"{upgraded.url}/api", headers=headers, timeout=60, trust_env=False) as client:
        yield client


def ended(api, job_id):
    def if_ended():
        response = api.get(f"/jobs/{job_id}?wait=50").raise_for_status()
        return response.status_code == 200 and response.json()

    return harness.wait_for(if_ended, 240)


def reveal(api, text, serial=None):
    started = api.post("/reveal", json={"text": text, "serial": serial or None, "passphrase": FACTS["passphrase"]})
    return ended(api, started.raise_for_status().json()["id"])["secret"]


def signed_in(site, name):
    visitor = harness.Visitor(site)
    visitor.post("/accounts/login/", login=name, password=FACTS["password"])
    return visitor


@pytest.mark.parametrize("hide", FACTS["hides"], ids=lambda hide: hide["model"])
def test_a_cover_is_in_the_history_unchanged_and_reveals(api, hide):
    job = ended(api, hide["id"])
    assert (job["text"], job["serial"] or "", job["label"]) == (hide["text"], hide["serial"], f"By {hide['model']}")
    assert job["expires_at"] is None
    assert reveal(api, hide["text"], hide["serial"]) == f"Hidden with {hide['model']}."


def test_a_hide_that_was_waiting_is_done(api):
    text = ended(api, FACTS["waiting"])["text"]
    assert text.startswith("At dawn the") and reveal(api, text) == "Hidden with village-clls."


def test_people_sign_in_and_find_their_pages(upgraded):
    ada, root = signed_in(upgraded, "ada"), signed_in(upgraded, "root")
    assert "By gutenberg" in ada.get("/history/").text
    for hide in FACTS["hides"]:
        assert ada.get(f"/jobs/{hide['id']}/").status_code == 200
    assert ada.get("/accounts/second-factor/").status_code == 200
    for path, text in {"catalog/pool": "Mornings", "training": "Train village-clls", "auth/user": "ada"}.items():
        assert text in root.get(f"/admin/{path}/").text


def test_a_trained_model_exports_as_a_file_that_the_library_reveals_with(upgraded, tmp_path):
    root = signed_in(upgraded, "root")
    listing = root.get("/admin/catalog/languagemodel/").text
    for hide in FACTS["hides"][2:]:
        page = re.search(rf'href="(\S+)change/">{hide["model"]}<', listing)[1]
        path = tmp_path / f"{hide['model']}.safetensors"
        path.write_bytes(root.get(f"{page}export/").content)
        secret = stego.reveal(hide["text"], FACTS["passphrase"], model=path, serial=hide["serial"] or None)
        assert secret == f"Hidden with {hide['model']}."
