"""A web process and a worker that reach Redis over TLS, and both Redis and PostgreSQL through relays that can stall."""

import secrets
import signal
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

import harness
from tests.site import faults
from tests.site.faults import submit

TRY_REDIS = """
from asgiref.sync import async_to_sync
from uuid import uuid4
from stegoweb.jobs import broker, updates
async_to_sync(updates._send)(uuid4())
broker.length("cpu")
"""


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    folder = tmp_path_factory.mktemp("connections")
    with ExitStack() as stack:
        redis = stack.enter_context(harness.Redis(folder, tls=True))
        postgres = stack.enter_context(harness.Postgres(folder))
        relays = {"redis": harness.Relay(redis.port), "postgres": harness.Relay(postgres.port)}
        for relay in relays.values():
            stack.enter_context(relay)
        settings = {
            "REDIS_URL": redis.url.replace(f":{redis.port}", f":{relays['redis'].port}"),
            "DATABASE_URL": postgres.url.replace(f":{postgres.port}", f":{relays['postgres'].port}"),
            "STEGOWEB_SECRET_KEY": secrets.token_hex(32),
            "STEGOWEB_STALL_SECONDS": 2,
            **faults.IMPORTABLE,
        }
        web, worker = harness.Site(folder / "web", **settings), harness.Worker(folder / "worker", **settings)
        for process in (web, worker):
            stack.callback(process.launch().stop)
        for process in (web, worker):
            process.wait_until_ready()
        yield SimpleNamespace(redis=redis, postgres=postgres, relays=relays, settings=settings, web=web, worker=worker)


def test_jobs_and_live_updates_travel_over_tls(system):
    visitor = harness.Visitor(system.web)
    system.worker.signal(signal.SIGSTOP)
    job = submit(visitor)
    with visitor.socket(job) as socket:
        socket.recv()
        system.worker.signal(signal.SIGCONT)
        *_, last = socket
    assert '"state": "succeeded"' in last


@pytest.mark.parametrize(
    "address",
    ["rediss://:password@localhost:{port}/0", "rediss://:password@127.0.0.1:{port}/0?ssl_ca_certs={certificate}"],
    ids=["unknown authority", "another host's name"],
)
def test_a_wrong_certificate_is_refused_and_logged_by_the_broker_and_the_channel_layer(system, tmp_path, address):
    url = address.format(port=system.redis.port, certificate=system.redis.certificate)
    result = harness.Site(tmp_path, REDIS_URL=url).manage("shell", "--command", TRY_REDIS)
    for warning in ("The broker cannot be reached", "Live updates cannot be sent"):
        (line,) = (line for line in result.stderr.splitlines() if warning in line)
        assert "certificate verify failed" in line


@pytest.mark.parametrize("service", ["redis", "postgres"])
def test_connections_that_stall_without_closing_are_replaced(system, service):
    visitor = harness.Visitor(system.web)
    system.relays[service].stall()
    harness.wait_for(system.web.ready)
    harness.wait_for(lambda: visitor.get("/readyz").json().get("broker"))
    job = submit(visitor)
    assert visitor.wait(job)["state"] == "succeeded"


def test_a_database_that_has_become_read_only_is_not_ready(system):
    def set_read_only(value):
        system.postgres.execute(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
        system.postgres.execute("SELECT pg_reload_conf()")

    visitor = harness.Visitor(system.web)
    set_read_only("on")
    try:
        harness.wait_for(lambda: visitor.get("/readyz").json() == {"disk": True, "database": False})
    finally:
        set_read_only("off")
    harness.wait_for(system.web.ready)


def test_a_cold_shutdown_does_not_wait_for_the_job(system):
    training = faults.start(system.web, "spin")
    harness.wait_for(lambda: "Spinning" in system.worker.log())
    system.worker.popen.send_signal(signal.SIGQUIT)
    system.worker.popen.wait(60)
    assert f"job={training} ended" not in system.worker.log()
    system.postgres.execute("DELETE FROM jobs_job WHERE id = %s", training)


@pytest.mark.parametrize("pool", ["threads", "solo"])
def test_a_worker_without_child_processes_reports_in_works_and_signs_off(system, tmp_path, pool):
    system.worker.kill()
    system.postgres.execute("DELETE FROM jobs_worker")
    visitor = harness.Visitor(system.web)
    with harness.Worker(tmp_path, ["celery", "-A", "stegoweb", "worker", "-P", pool], **system.settings) as worker:
        assert visitor.get("/readyz").json()["workers"] == 1
        assert visitor.wait(submit(visitor))["state"] == "succeeded"
        worker.signal(signal.SIGTERM)
        assert worker.popen.wait(60) == 0
    assert visitor.get("/readyz").json()["workers"] == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGQUIT], ids=["warm", "cold"])
def test_a_batch_of_more_jobs_than_connections_is_finished_by_a_warm_shutdown_alone(system, tmp_path, number):
    system.worker.kill()
    with harness.Worker(tmp_path, STEGOWEB_DATABASE_CONNECTIONS=3, **system.settings) as worker:
        jobs = faults.start_batch(system.web, tmp_path / "go", 5)
        harness.wait_for(lambda: all(f"job={job} started" in worker.log() for job in jobs))
        if number == signal.SIGTERM:
            worker.signal(number)
            harness.wait_for(lambda: "Warm shutdown" in worker.log())
            (tmp_path / "go").touch()
        else:
            worker.popen.send_signal(number)
        worker.popen.wait(60)
        assert worker.log().count("ended state=succeeded") == (5 if number == signal.SIGTERM else 0)
        assert "the database" not in worker.log()
    system.postgres.execute("DELETE FROM jobs_job")
