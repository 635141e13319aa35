"""Two web processes and two workers on real Redis and PostgreSQL, while one thing after another breaks."""

import json
import re
import signal
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import harness
from tests.site import faults, marks
from tests.site.browsing import cover, press, start_hide

TOKEN = "metrics-token"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with harness.Cluster(folder, STEGOWEB_METRICS_TOKEN=TOKEN, **faults.IMPORTABLE) as running:
        yield running


@pytest.fixture
def visitor(cluster):
    for process in (cluster.postgres, cluster.redis, *cluster.webs, *cluster.workers):
        if not process.running:
            process.start()
    return harness.Visitor(cluster.webs[0])


def submit(visitor, secret="Meet at nine."):
    return visitor.submit("/", secret=secret, passphrase="plum")


def submit_and_interrupt(visitor):
    job = submit(visitor, faults.LONG_SECRET)
    harness.wait_for(lambda: visitor.status(job)["state"] == "running")
    return job


def assert_succeeds_once(cluster, visitor, job):
    ended = visitor.wait(job)
    assert ended["state"] == "succeeded", ended["error"]
    harness.wait_for(lambda: f"job={ended['id']} ended" in cluster.log())
    assert cluster.log().count(f"job={ended['id']} ended") == 1
    return ended


@contextmanager
def within(seconds):
    """For the deadlines that the product promises, which come from its timeouts and not from the machine's speed."""
    started = time.monotonic()
    yield
    assert time.monotonic() - started < seconds


def test_a_job_from_one_web_process_streams_on_the_other(cluster, visitor):
    job = submit(visitor, faults.LONG_SECRET)
    visitor.site = cluster.webs[1]
    *before, last = visitor.listen(job)
    assert any(news["texts"] for news in before)
    assert visitor.listen(job) == [last]
    assert visitor.reveal(last["text"], "plum").decode() == faults.LONG_SECRET


def test_a_killed_workers_job_is_taken_up_within_30_seconds(cluster, visitor):
    job = submit_and_interrupt(visitor)
    started = f"job={job.split('/')[2]} started"
    harness.wait_for(lambda: started in cluster.log())
    next(worker for worker in cluster.workers if started in worker.log()).kill()
    harness.wait_for(lambda: visitor.status(job)["attempts"] == 2, 30)
    assert "retrying" in visitor.status(job)["stage"]
    assert_succeeds_once(cluster, visitor, job)


def test_a_poison_job_fails_after_three_tries_while_a_socket_idles_for_a_minute(cluster, visitor):
    """Together, since each is mostly waiting. The idle socket's job is held as if a worker were silently busy."""
    held = visitor.hide("Meet at nine.", "plum")["id"]
    cluster.webs[0].shell(f"""
from datetime import timedelta
from django.utils import timezone
from stegoweb.jobs.models import Job
Job.objects.filter(pk="{held}").update(state="running", heartbeat_at=timezone.now() + timedelta(hours=1))
""")
    with visitor.socket(f"/jobs/{held}/", ping_interval=None) as socket:
        socket.recv()
        poison = faults.start(cluster.webs[0], "kill_the_worker")
        with pytest.raises(TimeoutError):
            socket.recv(61)
        visitor.site = cluster.webs[1]
        visitor.post(f"/jobs/{held}/cancel/")
        assert json.loads(socket.recv(10))["state"] == "cancelled"

    harness.wait_for(lambda: f"job={poison} ended state=failed WorkerLost" in cluster.log(), 120)
    assert re.findall(rf"job={poison} (started|ended)", cluster.log()).count("started") == 3
    assert cluster.log().count(f"job={poison} ended") == 1
    assert_succeeds_once(cluster, visitor, submit(visitor))


def test_jobs_survive_redis_restarting_empty(cluster, visitor):
    for worker in cluster.workers:
        worker.signal(signal.SIGSTOP)
    try:
        jobs = [submit(visitor) for _ in range(4)]
        cluster.redis.kill()
        with within(5):
            jobs.append(submit(visitor))
        cluster.redis.start()
    finally:
        for worker in cluster.workers:
            worker.signal(signal.SIGCONT)
    for job in jobs:
        assert_succeeds_once(cluster, visitor, job)


def test_requests_are_answered_while_redis_is_frozen(cluster, visitor):
    running = submit_and_interrupt(visitor)
    cluster.redis.signal(signal.SIGSTOP)
    try:
        with within(5):
            jobs = [submit(visitor) for _ in range(3)]
            assert visitor.get(jobs[0]).is_success
        with within(5):
            assert visitor.get("/readyz").json()["broker"] is False
        assert_succeeds_once(cluster, visitor, running)
        assert visitor.status(jobs[-1])["stage"].startswith("The queue cannot be reached")
    finally:
        cluster.redis.signal(signal.SIGCONT)
    for job in jobs:
        assert_succeeds_once(cluster, visitor, job)


def test_jobs_survive_postgresql_restarting(cluster, visitor):
    jobs = [submit_and_interrupt(visitor), *(submit(visitor) for _ in range(3))]
    cluster.postgres.stop()
    assert (visitor.get("/healthz").status_code, visitor.get("/readyz").status_code) == (200, 503)
    assert "Try again in a moment" in visitor.get(jobs[0]).text
    cluster.postgres.start()
    harness.wait_for(visitor.site.ready)
    for job in jobs:
        assert_succeeds_once(cluster, visitor, job)


def test_the_marked_secret_is_nowhere_in_redis_traffic_a_dump_or_a_log(cluster, visitor, tmp_path):
    with harness.Process(["redis-cli", "-u", cluster.redis.url, "monitor"], tmp_path / "monitor.log") as monitor:
        harness.wait_for(lambda: "OK" in monitor.log())
        pages = marks.plant(visitor)
    traffic, dump = monitor.log(), cluster.postgres.dump()
    assert "stegoweb.run_job" in traffic and "asgi" in traffic and b"jobs_job" in dump
    assert not marks.found_in(traffic.encode(), dump, pages, (cluster.log() + cluster.postgres.log()).encode())


def test_a_model_trained_on_one_worker_reaches_the_other(cluster, visitor):
    training = cluster.webs[0].shell("""
from django.core.files.base import ContentFile
from stegoweb.panel import orders
from tests.site.panel.corpora import prose
corpus = [ContentFile(prose().encode(), "village.txt")]
print(orders.train(user=None, name="ours", method="stbs", preset="default", corpus=corpus).id)
""")
    harness.wait_for(lambda: f"job={training} ended" in cluster.log())
    next(worker for worker in cluster.workers if f"job={training} ended state=succeeded" in worker.log()).stop()
    hidden = visitor.hide("Meet at nine.", "plum", model="ours")
    assert visitor.reveal(hidden["text"], "plum", serial=hidden["serial"]) == b"Meet at nine."


def test_metrics_need_their_token(cluster, visitor):
    def scrape(token):
        return visitor.http.get(f"{visitor.site.url}/metrics", headers={"Authorization": f"Bearer {token}"})

    assert scrape("guess").status_code == visitor.get("/metrics").status_code == 404
    harness.wait_for(lambda: 'stegoweb_queue_workers{queue="training"} 2.0' in scrape(TOKEN).text)


def test_an_open_page_tells_the_truth_while_workers_and_its_server_go_and_come_back(cluster, visitor, new_page):
    for worker in cluster.workers:
        worker.stop()
    page = new_page()
    start_hide(page, visitor.site.url, "Meet at nine.")
    press(page, "Hide")
    expect(page.get_by_text("No worker is running")).to_be_visible()
    visitor.site.kill()
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    visitor.site.start()
    cluster.workers[0].start()
    assert visitor.reveal(cover(page), "plum river") == b"Meet at nine."
