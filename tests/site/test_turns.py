"""The order in which workers take jobs."""

import pytest

from stegoweb.jobs import services, turns
from stegoweb.jobs.models import Job
from stegoweb.worker import dispatch, running
from stegoweb.worker.assignment import Result


@pytest.fixture
def worker(monkeypatch):
    """Call it with a number of jobs to take, and it returns their labels. The jobs do no work."""
    monkeypatch.setattr("stegoweb.worker.work.perform", lambda assignment: Result({}))

    def take(count):
        for _ in range(count):
            dispatch.run_next("cpu", worker="test", device="cpu")
        ended = Job.objects.filter(state="succeeded").order_by("started_at")
        return [job.label for job in ended][-count:]

    return take


def queue(someone, *labels):
    return [someone.hide(label=label) for label in labels]


def test_people_take_turns_and_each_keeps_their_own_order(person, worker):
    queue(person("ada"), "a1", "a2", "a3")
    queue(person("bob"), "b1", "b2")
    queue(person(), "g1")
    promised = [Job.objects.get(pk=job_id).label for job_id in turns.line("cpu")]
    assert worker(6) == promised == ["a1", "b1", "g1", "a2", "b2", "a3"]


def test_someone_who_arrives_during_a_job_goes_before_its_owners_next(person, worker):
    ada = person("ada")
    first, second = queue(ada, "a1", "a2")
    attempt = running.claim(first.id, worker="test", device="cpu")
    (newcomer,) = queue(person("bob"), "b1")
    assert [turns.place(job) for job in (first, newcomer, second)] == [None, 1, 2]
    assert ada.status(second)["place"] == 2
    running.run_here(attempt)
    assert worker(2) == ["b1", "a2"]


def test_newcomers_do_not_keep_passing_someone_who_was_served_before_they_came(person, worker):
    queue(person("ada"), "a1", "a2")
    assert worker(1) == ["a1"]
    queue(person("bob"), "b1")
    assert worker(2) == ["a2", "b1"]


def test_a_guest_with_many_cookies_gets_one_turn(person, worker):
    for label in ("g1", "g2", "g3"):
        queue(person(), label)
    queue(person("ada"), "a1")
    assert worker(4) == ["g1", "a1", "g2", "g3"]


def test_a_worker_that_loses_the_first_job_to_another_takes_the_second(guest, worker, monkeypatch):
    first, _ = queue(guest, "g1", "g2")
    line = turns.line("cpu")
    running.claim(first.id, worker="quicker", device="cpu")
    monkeypatch.setattr(turns, "line", lambda queue: line)
    assert worker(1) == ["g2"]


def test_a_message_for_a_job_that_is_gone_does_nothing(guest, worker):
    services.cancel(job=guest.hide())
    other_queue = guest.hide(method="llm")
    assert worker(1) == []
    assert guest.status(other_queue)["state"] == "queued"
