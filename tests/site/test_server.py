"""`stegoweb` by itself, with SQLite and the worker inside it."""

import http.client
import json
import stat

import httpx
import pytest

import harness
from tests.site import faults


def test_it_prints_its_address_and_keeps_its_files_private(site):
    assert f"http://127.0.0.1:{site.port}/" in site.log()
    assert stat.S_IMODE(site.data.stat().st_mode) == 0o700
    assert stat.S_IMODE((site.data / "secret-key").stat().st_mode) == 0o600


@pytest.mark.parametrize(("path", "length"), [("/", 5_000_000), ("/api/reveal", 5_000_000), ("/admin/", 50_000_000)])
def test_a_large_body_is_refused_before_any_of_it_is_sent(site, path, length):
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=20)
    connection.request("POST", path, headers={"Content-Length": str(length)})
    response = connection.getresponse()
    assert response.status == 413
    assert "32 KiB" in json.load(response)["detail"]
    connection.close()


def test_a_body_of_undeclared_length_is_refused_once_it_passes_the_limit(site):
    assert httpx.post(site.url, content=iter([bytes(100_000)] * 50), trust_env=False).status_code == 413


def test_metrics_are_off_without_a_token(site):
    assert harness.Visitor(site).http.get(f"{site.url}/metrics", headers={"Authorization": "Bearer"}).status_code == 404


def test_a_port_in_use_names_the_setting(site):
    second = site.manage()
    assert second.returncode == 1
    assert "Change PORT" in second.stderr


def test_killed_in_mid_job_it_finishes_the_running_and_the_queued_after_a_restart(tmp_path):
    with harness.Site(tmp_path) as site:
        visitor = harness.Visitor(site)
        long, short = (visitor.submit("/", secret=secret, passphrase="plum") for secret in (faults.LONG_SECRET, "Hi"))
        harness.wait_for(lambda: visitor.status(long)["state"] == "running")
        site.kill()
        site.start()
        ended = [visitor.wait(job) for job in (long, short)]
        assert [(each["state"], each["attempts"]) for each in ended] == [("succeeded", 2), ("succeeded", 1)]
        assert visitor.reveal(ended[0]["text"], "plum").decode() == faults.LONG_SECRET
        assert site.log().count(f"job={ended[0]['id']} ended") == 1


def test_hiding_goes_on_during_training_and_expiry_runs_by_itself(tmp_path):
    with harness.Site(tmp_path, **faults.IMPORTABLE) as site:
        training = faults.start(site, "spin")
        harness.wait_for(lambda: f"job={training} started" in site.log())
        visitor = harness.Visitor(site)
        assert visitor.reveal(visitor.hide("Meet at nine.", "plum")["text"], "plum") == b"Meet at nine."
        assert f"job={training} ended" not in site.log()

        site.shell("""
from django.utils import timezone
from stegoweb.jobs import models, services
services.cancel(job=models.Job.objects.get(kind="work"))
models.Job.objects.filter(kind="reveal").update(secret_expires_at=timezone.now())
""")
        harness.wait_for(lambda: f"job={training} was stopped" in site.log())
        secrets = "from stegoweb.jobs.models import Job; print(Job.objects.exclude(sealed_secret=None).count())"
        harness.wait_for(lambda: site.shell(secrets) == "0")
