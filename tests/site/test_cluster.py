"""Two web processes and two workers on real Redis and PostgreSQL, while one thing after another breaks."""

import base64
import json
import signal
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

import harness
from stego import sealed
from stegoweb.jobs.models import SILENCE
from tests.site import faults, marks
from tests.site.browsing import cover, press, start_hide
from tests.site.faults import PASSPHRASE, submit, submit_and_interrupt

TOKEN = "metrics-token"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with harness.Cluster(folder, STEGOWEB_METRICS_TOKEN=TOKEN, **faults.IMPORTABLE) as running:
        yield running


@pytest.fixture
def visitor(cluster):
    for group in ([cluster.postgres, cluster.redis], [*cluster.webs, *cluster.workers]):
        for process in [process.launch() for process in group if not process.running]:
            process.wait_until_ready()
    return harness.Visitor(cluster.webs[0])


@pytest.fixture(scope="module", autouse=True)
def idle(cluster):
    """A socket that stays silent while the first tests run. Its job is held as if a worker were silently busy."""
    visitor = harness.Visitor(cluster.webs[0])
    job_id = visitor.hide("Meet at nine.", PASSPHRASE)["id"]
    hold = "UPDATE jobs_job SET state = 'running', heartbeat_at = now() + interval '1 hour' WHERE id = %s"
    cluster.postgres.execute(hold, job_id)
    with visitor.socket(f"/jobs/{job_id}/", ping_interval=None) as socket:
        socket.recv()
        yield SimpleNamespace(visitor=visitor, job=f"/jobs/{job_id}/", socket=socket, since=time.monotonic())


def worker_of(cluster, job):
    started = f"job={job.split('/')[2]} started"
    return harness.wait_for(lambda: next((worker for worker in cluster.workers if started in worker.log()), None))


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
    job = faults.submit_long(visitor)
    visitor.site = cluster.webs[1]
    *before, last = visitor.listen(job)
    assert any(news["texts"] for news in before)
    assert visitor.listen(job) == [last]
    assert visitor.reveal(last["text"], PASSPHRASE).decode() == faults.LONG_SECRET


def test_a_sealed_cover_is_rewritten_and_found_through_either_web_process(cluster, visitor):
    payload = base64.b64encode(sealed.seal("Meet at nine.", PASSPHRASE)).decode()
    hide = visitor.call("/calls/write", payload=payload)["url"]
    visitor.wait(hide)
    rewritten = visitor.wait(visitor.call(f"{hide}rewrite", revision=0, index=0)["url"])
    assert visitor.status(hide)["text"] == rewritten["text"]
    reveal = visitor.call("/calls/find", text=rewritten["text"])["url"]
    visitor.site = cluster.webs[1]
    (found,) = visitor.answer(reveal, sealed.judge(PASSPHRASE))["found"]
    assert found["payload_base64"] == payload


def test_a_killed_workers_job_is_taken_up_within_30_seconds(cluster, visitor):
    job = submit_and_interrupt(visitor)
    worker_of(cluster, job).kill()
    harness.wait_for(lambda: visitor.status(job)["attempts"] == 2, 30)
    assert "retrying" in visitor.status(job)["stage"]
    assert_succeeds_once(cluster, visitor, job)


def test_a_poison_job_fails_after_three_tries(cluster, visitor):
    poison = faults.start(cluster.webs[0], "kill_the_worker")

    def has_failed():
        # The test above waits out a real silence. This one skips its three.
        cluster.postgres.execute("UPDATE jobs_job SET heartbeat_at = now() - %s WHERE id = %s", SILENCE, poison)
        return f"job={poison} ended state=failed worker_lost" in cluster.log()

    harness.wait_for(has_failed, 120)
    assert cluster.log().count(f"job={poison} started") == 3
    assert cluster.log().count(f"job={poison} ended") == 1
    assert_succeeds_once(cluster, visitor, submit(visitor))


def test_sigterm_to_all_of_a_workers_processes_lets_its_job_finish(cluster, visitor):
    job = submit_and_interrupt(visitor)
    worker = worker_of(cluster, job)
    worker.signal(signal.SIGTERM)
    assert assert_succeeds_once(cluster, visitor, job)["attempts"] == 1
    assert worker.popen.wait(60) == 0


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
print(orders.train(name="ours", method="stbs", preset="default", corpus=corpus).id)
""")
    harness.wait_for(lambda: f"job={training} ended" in cluster.log())
    next(worker for worker in cluster.workers if f"job={training} ended state=succeeded" in worker.log()).stop()
    hidden = visitor.hide("Meet at nine.", PASSPHRASE, model="ours")
    assert visitor.reveal(hidden["text"], PASSPHRASE, serial=hidden["serial"]) == b"Meet at nine."


def test_metrics_need_their_token(cluster, visitor):
    def scrape(token):
        return visitor.http.get(f"{visitor.site.url}/metrics", headers={"Authorization": f"Bearer {token}"})

    assert scrape("guess").status_code == visitor.get("/metrics").status_code == 404
    harness.wait_for(lambda: 'stegoweb_queue_workers{queue="training"} 2.0' in scrape(TOKEN).text)


def test_a_socket_that_has_idled_for_a_minute_still_gets_news(cluster, idle):
    """It comes after the tests that take that minute, and before those that break Redis."""
    with pytest.raises(TimeoutError):
        idle.socket.recv(max(0, idle.since + 61 - time.monotonic()))
    idle.visitor.site = cluster.webs[1]
    idle.visitor.post(f"{idle.job}cancel/")
    assert json.loads(idle.socket.recv(60))["state"] == "cancelled"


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


def test_an_open_page_tells_the_truth_while_workers_and_its_server_go_and_come_back(cluster, visitor, new_page):
    for worker in cluster.workers:
        worker.stop()
    page = new_page()
    start_hide(page, visitor.site.url, "Meet at nine.", PASSPHRASE)
    press(page, "Hide")
    expect(page.get_by_text("No worker is running")).to_be_visible()
    visitor.site.kill()
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    visitor.site.start()
    cluster.workers[0].start()
    assert visitor.reveal(cover(page), PASSPHRASE) == b"Meet at nine."
