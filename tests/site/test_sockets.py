import json
import re

import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from websockets.exceptions import ConnectionClosed, InvalidStatus

import harness
from stegoweb.operations.bodies import BodyLimit
from tests.site.faults import submit_long


def refusal(visitor, job, **options):
    with pytest.raises(InvalidStatus) as error:
        visitor.socket(job, **options)
    return error.value.response.status_code


def sign_in(site, name, **fields):
    site.shell(
        f"from django.contrib.auth.models import User; User.objects.create_user('{name}', password='pw', **{fields})"
    )
    visitor = harness.Visitor(site)
    visitor.post("/accounts/login/", login=name, password="pw")
    assert "Sign out" in visitor.get("/").text
    return visitor


def test_a_socket_streams_the_stages_the_growing_candidates_and_the_text(site):
    visitor = harness.Visitor(site)
    job = submit_long(visitor)
    *before, last = visitor.listen(job)
    growing = [news for news in before if news["texts"]]
    assert len({tuple(news["texts"]) for news in growing}) > 1
    assert any(0 < news["fraction"] < 1 for news in growing)
    assert (last["state"], last["text"]) == ("succeeded", visitor.status(job)["text"])


def test_a_socket_that_connects_after_the_end_gets_text_and_serial_together(site):
    visitor = harness.Visitor(site)
    ended = visitor.hide("Meet at nine.", "plum river stone", method="stbs")
    assert ended["text"] and ended["serial"]
    assert visitor.listen(f"/jobs/{ended['id']}/") == [ended]


def test_a_socket_is_a_404_for_all_but_the_owner(site):
    owner, guest = sign_in(site, "socket-owner"), harness.Visitor(site)
    job, guests_job = (
        each.submit("/", secret="Meet at nine.", passphrase="plum river stone") for each in (owner, guest)
    )
    for outsider in (harness.Visitor(site), guest, sign_in(site, "socket-staff", is_staff=True, is_superuser=True)):
        assert refusal(outsider, job) == 404
    assert refusal(owner, guests_job) == refusal(owner, "/jobs/nonsense/") == 404
    assert owner.listen(job)[-1]["state"] == "succeeded"


def test_a_page_on_another_port_cannot_open_a_socket(site):
    visitor = harness.Visitor(site)
    job = visitor.submit("/", secret="Meet at nine.", passphrase="plum river stone")
    assert refusal(visitor, job, origin=f"http://127.0.0.1:{site.port + 1}") == 403


def idle_job(site, name):
    """A job that stays open without a worker: its next heartbeat is not due for an hour."""
    return site.shell(f"""
from datetime import timedelta
from django.utils import timezone
later = timezone.now() + timedelta(hours=1)
user = User.objects.get(username='{name}')
print(Job.objects.create(user=user, kind="hide", state="running", heartbeat_at=later).get_absolute_url())
""")


def test_a_socket_gets_nothing_more_once_its_user_is_signed_out_or_switched_off(site):
    here, admin = sign_in(site, "socket-leaver"), sign_in(site, "socket-admin", is_staff=True)
    job, there = idle_job(site, "socket-leaver"), harness.Visitor(site)
    there.post("/accounts/login/", login="socket-leaver", password="pw")
    with here.socket(job) as first, there.socket(job) as second:
        assert [json.loads(each.recv(30))["state"] for each in (first, second)] == ["running"] * 2
        here.post("/accounts/logout/")
        first.send("?")
        with pytest.raises(ConnectionClosed):
            first.recv(30)

        form = re.search(r"/admin/auth/user/\d+/change/", admin.get("/admin/auth/user/?q=socket-leaver").text)[0]
        assert admin.post(form).status_code == 302
        with pytest.raises(ConnectionClosed):
            second.recv(30)
    assert refusal(there, job) == 404


def test_a_socket_that_comes_first_after_a_key_rotation_leaves_its_user_signed_in(person, settings):
    from stegoweb.asgi import application

    ada = person("ada")
    job = ada.hide()
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "a new key " * 6, [settings.SECRET_KEY]
    cookie = f"{settings.SESSION_COOKIE_NAME}={ada.session.session_key}"
    headers = [(b"origin", settings.SITE_URL.encode()), (b"cookie", cookie.encode())]

    @async_to_sync
    async def first_message():
        scope = {"type": "websocket", "path": f"/jobs/{job.id}/socket", "headers": headers}
        socket = ApplicationCommunicator(application, scope)
        await socket.send_input({"type": "websocket.connect"})
        assert (await socket.receive_output(30))["type"] == "websocket.accept"
        message = await socket.receive_output(30)
        await socket.send_input({"type": "websocket.disconnect", "code": 1000})
        await socket.wait(30)
        return json.loads(message["text"])

    assert first_message()["state"] == "queued"
    assert ada.get("/accounts/").status_code == 200


def test_a_large_upload_that_comes_first_after_a_key_rotation_is_let_in(person, settings):
    root, reached = person("root", is_staff=True), []
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "a new key " * 6, [settings.SECRET_KEY]
    cookie = f"{settings.SESSION_COOKIE_NAME}={root.cookies[settings.SESSION_COOKIE_NAME].value}"
    headers = [(b"cookie", cookie.encode()), (b"content-length", b"%d" % (settings.REQUEST_BYTES + 1))]

    async def application(scope, receive, send):
        reached.append(scope["path"])

    async_to_sync(BodyLimit(application).__call__)({"path": "/admin/train/", "headers": headers}, None, None)
    assert reached == ["/admin/train/"]
    assert root.get("/admin/").status_code == 200
