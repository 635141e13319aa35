"""The panel on real Redis and PostgreSQL, with a worker that shares no folder with the web process."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import harness
import stego
from tests.site.panel.corpora import prose
from tests.site.panel.pages import fields_of

SECRET, PASSPHRASE = "Under the third step.", "plum river lantern"
MODELS = "/admin/catalog/languagemodel/"
SIGN_IN = """
from django.test import Client
client = Client()
client.force_login(User.objects.create_user("root", is_staff=True))
print(*(f"{name} {cookie.value}" for name, cookie in client.cookies.items()))
"""


class Admin(harness.Visitor):
    def send(self, path, fields=None, **files):
        headers = {"X-CSRFToken": self.http.cookies["stegoweb_csrf"]}
        response = self.http.post(self.site.url + path, data=fields, files=files or None, headers=headers)
        assert response.status_code in (200, 302), response.status_code
        return response

    def finish(self, response):
        """Waits for the job whose page a form led to."""
        ended = self.wait(response.headers["Location"].replace("/admin/training/", "/jobs/"))
        assert ended["state"] == "succeeded", ended["error"]
        return ended

    def model_id(self, name):
        page = self.get(MODELS).text
        return page.partition(f'/change/">{name}<')[0].rpartition("/")[2]


def at_once(*calls):
    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(lambda call: call(), calls))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with harness.Cluster(tmp_path_factory.mktemp("panel"), webs=1, workers=1) as running:
        yield running


@pytest.fixture(scope="module")
def admin(cluster):
    visitor = Admin(cluster.webs[0])
    visitor.http.cookies.set(*cluster.webs[0].shell(SIGN_IN).split())
    return visitor


@pytest.fixture(scope="module")
def trained(admin):
    """The answers to one training form that was sent three times at once."""
    fields, corpus = {"name": "village", "method": "stbs", "preset": "tiny"}, ("village.txt", prose().encode())
    answers = at_once(*[lambda: admin.send("/admin/training/new/", fields, uploads=corpus)] * 3)
    admin.finish(answers[0])
    return answers


def test_a_form_sent_several_times_at_once_trains_one_model(admin, trained):
    assert len({answer.headers["Location"] for answer in trained}) == 1
    assert admin.get("/admin/training/").text.count("Train village") == 1


def test_a_trained_model_takes_a_pool_hides_exports_and_reveals_when_disabled(cluster, admin, trained, tmp_path):
    model = admin.model_id("village")
    new_pool = {"model": model, "name": "Mine", "enabled": "on", "strings": "She"}
    answers = at_once(*[lambda: admin.send("/admin/catalog/pool/add/", new_pool)] * 3)
    (strings,) = [answer.headers["Location"] for answer in answers if answer.is_redirect]

    guest = harness.Visitor(cluster.webs[0])
    hidden = guest.hide(SECRET, PASSPHRASE, method="stbs", model="village", pool="Mine")
    assert hidden["text"].startswith("She ")

    fill = f"/admin/catalog/pool/{strings.partition('=')[2]}/fill/"
    assert admin.finish(admin.send(fill, {"count": 3}, uploads=("a.txt", prose().encode())))["figures"]["added"] == 3

    (tmp_path / "export").write_bytes(admin.get(f"{MODELS}{model}/export/").content)
    assert stego.reveal(hidden["text"], PASSPHRASE, serial=hidden["serial"], model=tmp_path / "export") == SECRET

    admin.send(f"{MODELS}{model}/do/disable/")
    assert "village" not in guest.get("/").text
    assert guest.reveal(hidden["text"], PASSPHRASE, serial=hidden["serial"]).decode() == SECRET


def test_an_old_page_saves_beside_a_deletion(admin):
    new_pool = {"model": admin.model_id("gutenberg"), "name": "Old", "strings": "It was late\nHe was there"}
    strings = admin.send("/admin/catalog/pool/add/", new_pool).headers["Location"]
    opened = fields_of(admin.get(strings))
    deletion = {"action": "remove", "_selected_action": opened["form-0-id"], "confirmed": "yes"}
    edit = opened | {"form-1-text": "It was early", "_save": ""}
    at_once(lambda: admin.send(strings, deletion), lambda: admin.send(strings, edit))
    now = fields_of(admin.get(strings))
    assert (now["form-TOTAL_FORMS"], now["form-0-text"]) == ("1", "It was early")


def test_admins_who_choose_at_once_leave_one_default(admin, trained):
    paths = [f"{MODELS}{admin.model_id(name)}/do/default/" for name in ("village", "reviews")] * 3
    at_once(*[lambda path=path: admin.send(path) for path in paths])
    assert admin.get(MODELS).text.count('class="badge default"') == 3  # One for each method.


def test_every_list_opens_and_the_overview_shows_the_worker(admin, trained):
    for path in ("catalog/pool/", "jobs/job/?kind__exact=work", "auth/user/?q=root", "accounts/invitation/"):
        assert admin.get(f"/admin/{path}").status_code == 200
    assert "1 worker" in admin.get("/admin/").text
