"""Jobs that one worker runs side by side. tests/site/test_connections.py stops real workers that hold some."""

import threading
from types import SimpleNamespace

import pytest

from harness import wait_for
from stego import Progress
from stegoweb.jobs import services
from stegoweb.jobs.models import MAX_ATTEMPTS, Job
from stegoweb.worker import batch, dispatch, holding, reading
from stegoweb.worker.assignment import Result


@pytest.fixture
def ended(transactional_db, monkeypatch):
    """A set of labels. A job reports its label as its stage until that is put in the set."""
    labels = set()

    def perform(assignment):
        def is_over():
            assignment.progress(Progress(assignment.job.label))
            return assignment.job.label in labels

        wait_for(is_over)
        return Result({})

    monkeypatch.setattr("stegoweb.worker.work.perform", perform)
    monkeypatch.setattr(holding, "is_here", lambda entry: True)
    yield labels
    labels.update(Job.objects.values_list("label", flat=True))
    batch.finish()


def take(queue="gpu"):
    dispatch.run_next(queue, worker="test", device="cpu")


def state_of(job):
    return Job.objects.get(pk=job.pk).state


def start(someone, label):
    job = someone.hide(method="llm", label=label)
    take()
    wait_for(lambda: someone.status(job)["stage"] == label)
    return job


def test_short_jobs_of_either_queue_end_while_a_long_one_runs(guest, ended):
    long, short = start(guest, "long"), start(guest, "short")
    quick = guest.hide(label="quick")
    ended.update(["short", "quick"])
    take("cpu")
    wait_for(lambda: state_of(short) == "succeeded")
    assert [state_of(job) for job in (quick, long)] == ["succeeded", "running"]


def test_cancelling_one_job_frees_its_place_and_leaves_the_other(guest, ended):
    first, second = start(guest, "first"), start(guest, "second")
    services.cancel(job=first)
    wait_for(lambda: [attempt.job for attempt in list(batch._deadlines)] == [second])
    ended.add("second")
    batch.finish()
    assert [state_of(job) for job in (first, second)] == ["cancelled", "succeeded"]


def test_a_full_worker_takes_no_message_until_a_job_ends(guest, ended, settings):
    settings.BATCH_JOBS = 2
    start(guest, "first")
    second, third = (guest.hide(method="llm", label=label) for label in ("second", "third"))
    task = threading.Thread(target=take)
    task.start()
    wait_for(lambda: guest.status(second)["stage"] == "second")
    assert task.is_alive() and state_of(third) == "queued"
    ended.add("first")
    task.join(60)
    assert not task.is_alive()


def test_a_last_try_waits_for_the_batch_to_end_and_lets_nothing_join_it(guest, ended):
    other, last = start(guest, "other"), guest.hide(method="llm", label="last")
    Job.objects.filter(pk=last.pk).update(attempts=MAX_ATTEMPTS - 1)
    task = threading.Thread(target=take)
    task.start()
    task.join(0.3)
    ended.add("other")
    wait_for(lambda: state_of(last) == "running")
    assert task.is_alive()
    ended.add("last")
    task.join(60)
    assert Job.objects.get(pk=other.pk).finished_at <= Job.objects.get(pk=last.pk).started_at


@pytest.mark.parametrize(("is_pretrained", "state"), [(True, "running"), (False, "failed")])
def test_a_reveal_shares_its_worker_once_it_reaches_a_pretrained_model(guest, monkeypatch, is_pretrained, state):
    checked = threading.Event()

    def reveal_all(*_, model, **__):
        if next(model).info.prefers_gpu:
            checked.wait(60)
        raise reading.stego.NotACoverError("Nothing here.")

    model = SimpleNamespace(info=SimpleNamespace(prefers_gpu=is_pretrained))
    monkeypatch.setattr(reading.catalog, "models_to_try", lambda **_: iter([model]))
    monkeypatch.setattr(reading.stego, "reveal_all", reveal_all)
    job = guest.reveal("See you at the gate tonight.")
    take("cpu")
    seen = state_of(job)
    checked.set()
    batch.finish()
    assert seen == state


def test_a_job_that_outstays_its_time_limit_counts_as_hung(guest, ended, monkeypatch):
    patient = start(guest, "patient")
    assert not batch.has_hung()
    monkeypatch.setattr("stegoweb.jobs.broker.GRACE_SECONDS", -patient.time_limit - 1)
    start(guest, "overdue")
    assert batch.has_hung()
