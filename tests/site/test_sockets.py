import pytest
from websockets.exceptions import InvalidStatus

import harness
from tests.site.faults import LONG_SECRET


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
    job = visitor.submit("/", secret=LONG_SECRET, passphrase="plum river")
    *before, last = visitor.listen(job)
    growing = [news for news in before if news["texts"]]
    assert len({tuple(news["texts"]) for news in growing}) > 1
    assert any(0 < news["fraction"] < 1 for news in growing)
    assert (last["state"], last["text"]) == ("succeeded", visitor.status(job)["text"])


def test_a_socket_that_connects_after_the_end_gets_text_and_serial_together(site):
    visitor = harness.Visitor(site)
    ended = visitor.hide("Meet at nine.", "plum river", method="stbs")
    assert ended["text"] and ended["serial"]
    assert visitor.listen(f"/jobs/{ended['id']}/") == [ended]


def test_a_socket_is_a_404_for_all_but_the_owner(site):
    owner, guest = sign_in(site, "socket-owner"), harness.Visitor(site)
    job, guests_job = (each.submit("/", secret="Meet at nine.", passphrase="plum river") for each in (owner, guest))
    for outsider in (harness.Visitor(site), guest, sign_in(site, "socket-staff", is_staff=True, is_superuser=True)):
        assert refusal(outsider, job) == 404
    assert refusal(owner, guests_job) == refusal(owner, "/jobs/nonsense/") == 404
    assert owner.listen(job)[-1]["state"] == "succeeded"


def test_a_page_on_another_port_cannot_open_a_socket(site):
    visitor = harness.Visitor(site)
    job = visitor.submit("/", secret="Meet at nine.", passphrase="plum river")
    assert refusal(visitor, job, origin=f"http://127.0.0.1:{site.port + 1}") == 403
