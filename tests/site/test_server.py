"""`stegoweb` by itself, with SQLite and the worker inside it."""

import http.client
import json
import os
import re
import resource
import signal
import sqlite3
import stat
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest

import harness
from tests.site import faults
from tests.site.faults import PASSPHRASE, submit, submit_and_interrupt


class Hub(BaseHTTPRequestHandler):
    """Stands for the Hugging Face Hub. It sends the start of a file and then nothing, until it goes down."""

    def do_GET(self):
        if "/resolve/" not in self.path or self.server.down.is_set():
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", "100000000")
        self.end_headers()
        for _ in range(100):
            self.wfile.write(bytes(500_000))
            self.server.down.wait(0.01)
        self.server.down.wait()


@pytest.fixture(scope="module")
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.down = threading.Event()
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.down.set()
        server.shutdown()


@pytest.fixture(scope="module")
def own_site(tmp_path_factory, hub):
    """A site that these tests may break, on a machine with no pretrained model."""
    folder = tmp_path_factory.mktemp("server")
    models = {"STEGO_HOME": folder / "models", "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
    with harness.Site(folder, HF_HUB_OFFLINE=0, NO_PROXY="127.0.0.1", **models, **faults.IMPORTABLE) as running:
        yield running


def sql(site, statement):
    with closing(sqlite3.connect(site.data / "stegoweb.sqlite3", timeout=60, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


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


def test_killed_in_mid_job_it_finishes_the_running_and_the_queued_after_a_restart(own_site):
    visitor = harness.Visitor(own_site)
    long, short = submit_and_interrupt(visitor), submit(visitor)
    own_site.kill()
    # The cluster's tests wait out a real silence.
    sql(own_site, "UPDATE jobs_job SET heartbeat_at = datetime(heartbeat_at, '-1 minute')")
    own_site.start()
    ended = [visitor.wait(job) for job in (long, short)]
    assert [(each["state"], each["attempts"]) for each in ended] == [("succeeded", 2), ("succeeded", 1)]
    assert visitor.reveal(ended[0]["text"], PASSPHRASE).decode() == faults.LONG_SECRET
    assert own_site.log().count(f"job={ended[0]['id']} ended") == 1


def test_stopped_in_mid_job_it_runs_the_job_again_and_counts_no_failed_attempt(own_site):
    visitor = harness.Visitor(own_site)
    job = submit_and_interrupt(visitor)
    own_site.signal(signal.SIGTERM)
    own_site.popen.wait(60)
    own_site.start()
    harness.wait_for(lambda: f"job={job.split('/')[2]} started attempt=1" in own_site.log(this_run=True))
    visitor.post(f"{job}cancel/")


def test_training_has_a_process_of_its_own_and_hiding_and_expiry_go_on(own_site):
    training = faults.start(own_site, "spin")
    found = harness.wait_for(lambda: re.search(r"Spinning in process (\d+) at niceness (\d+)", own_site.log()), 120)
    child, niceness = map(int, found.groups())
    assert child != own_site.popen.pid
    assert niceness == min(19, os.nice(0) + 10)

    visitor = harness.Visitor(own_site)
    assert visitor.reveal(visitor.hide("Meet at nine.", PASSPHRASE)["text"], PASSPHRASE) == b"Meet at nine."
    assert f"job={training} ended" not in own_site.log()

    own_site.shell("""
from django.utils import timezone
from stegoweb.jobs import models, services
services.cancel(job=models.Job.objects.open().get(kind="work"))
models.Job.objects.filter(kind="reveal").update(secret_expires_at=timezone.now())
""")
    harness.wait_for(lambda: f"job={training} was stopped" in own_site.log())
    harness.wait_for(lambda: not Path(f"/proc/{child}").exists())
    harness.wait_for(lambda: not sql(own_site, "SELECT id FROM jobs_job WHERE sealed_secret IS NOT NULL"))


def test_the_first_llm_hide_shows_its_download_holds_nobody_up_and_fails_with_it(own_site, hub):
    waiting, other = harness.Visitor(own_site), harness.Visitor(own_site)
    job = submit(waiting, method="llm")
    harness.wait_for(lambda: re.match(r"Downloading smollm2-.*: [1-9]\d* of \d+ MB", waiting.status(job)["detail"]))
    assert other.hide("Meet at nine.", PASSPHRASE)["state"] == "succeeded"
    assert waiting.status(job)["state"] == "queued"
    hub.down.set()
    assert "The site could not download smollm2" in waiting.wait(job)["error"]


def test_it_is_not_ready_while_its_disk_is_full(own_site):
    visitor, pid = harness.Visitor(own_site), own_site.popen.pid
    # Every write to a file then fails, as on a full disk, and reading goes on.
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    try:
        answer = visitor.get("/readyz")
        assert (answer.status_code, answer.json()) == (503, {"disk": False, "database": False})
        assert visitor.get("/healthz").is_success
    finally:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, before)
    assert visitor.get("/readyz").is_success
