"""One attempt at a job, and what recovery makes of attempts that go quiet."""

from datetime import timedelta

import pytest
from django.utils import timezone

from stego import Progress
from stegoweb.jobs import services
from stegoweb.jobs.models import MAX_ATTEMPTS, SILENCE, Job, Worker
from stegoweb.jobs.owners import Owner
from stegoweb.worker import recovery, running


def claimed(job, *, attempts=1, quiet=timedelta(0), age=timedelta(0)):
    now = timezone.now()
    times = {"heartbeat_at": now - quiet, "started_at": now - age}
    Job.objects.filter(pk=job.pk).update(state="running", attempts=attempts, **times)
    return Job.objects.get(pk=job.pk)


def test_a_message_that_arrives_twice_runs_the_job_once(guest, finish):
    job = finish(guest.hide())
    running.run(job.id, worker="another", device="cpu")
    again = Job.objects.get(pk=job.pk)
    assert (again.cover, again.attempts, again.worker, again.sealed_input) == (job.cover, 1, "test", None)


def test_a_cancelled_job_is_wiped_at_once_and_its_worker_stops(guest):
    attempt = running.Attempt(claimed(guest.hide()))
    guest.post(f"/jobs/{attempt.job.id}/cancel/")
    assert Job.objects.values_list("state", "sealed_input").get() == ("cancelled", None)
    with pytest.raises(running.Superseded):
        attempt.report(Progress("Writing"))


def test_a_worker_that_was_given_up_for_dead_cannot_change_the_result(guest, finish):
    slow = running.Attempt(claimed(guest.hide(), quiet=SILENCE))
    recovery.recover()
    job = finish(Job.objects.get())
    slow.run("cpu")
    assert (job.state, job.attempts) == ("succeeded", 2)
    assert Job.objects.get().cover == job.cover


def test_recovery_leaves_a_beating_job_alone_until_its_time_limit(guest, settings):
    claimed(guest.hide(), age=timedelta(seconds=100))
    recovery.recover()
    assert Job.objects.get().state == "running"
    settings.JOB_SECONDS = 99
    recovery.recover()
    assert Job.objects.values_list("state", "error_code").get() == ("failed", "time_limit")


def test_the_last_attempt_to_go_quiet_fails_the_job(guest):
    claimed(guest.hide(), attempts=MAX_ATTEMPTS, quiet=SILENCE)
    recovery.recover()
    assert Job.objects.values_list("state", "error_code", "sealed_input").get() == ("failed", "worker_lost", None)


def test_the_page_says_why_a_job_waits(guest):
    first, second = guest.hide(), guest.hide()
    Worker.objects.create(name="trainer", queues="training", device="cpu")
    Worker.objects.create(name="dead", queues="gpu", device="cpu", seen_at=timezone.now() - SILENCE)
    assert guest.status(first)["stage"].startswith("No worker is running")
    Worker.objects.create(name="new", queues="cpu, gpu")
    assert "starting" in guest.status(first)["stage"]
    Worker.objects.update(device="cpu")
    assert [guest.status(job)["stage"] for job in (first, second)] == ["Next in the queue", "Number 2 in the queue"]
    claimed(first, quiet=SILENCE)
    recovery.recover()
    assert guest.status(first)["stage"].startswith("Retrying")


def test_a_gpu_worker_runs_on_the_cpu_what_is_faster_there(guest):
    jobs = [guest.hide(method="stbs"), guest.reveal("some text")]
    for job in jobs:
        running.run(job.id, worker="test", device="cuda")
    assert set(Job.objects.values_list("queue", "device")) == {("cpu", "cpu")}
    assert [guest.hide(method=method).queue for method in ("clls", "llm")] == ["cpu", "gpu"]


@pytest.mark.parametrize(("keep_old", "outcome"), [(True, ("succeeded", "")), (False, ("failed", "key_changed"))])
def test_waiting_jobs_survive_a_new_secret_key_if_the_old_one_is_listed(guest, finish, settings, keep_old, outcome):
    job = guest.hide()
    settings.SECRET_KEY_FALLBACKS = [settings.SECRET_KEY] if keep_old else []
    settings.SECRET_KEY = "a new key " * 6
    assert (finish(job).state, job.error_code) == outcome


def learn(*, progress, device, losses):
    for loss in losses:
        progress(Progress("Training", texts=(f"sample at {loss}",), loss=loss))
    return {"device": device}


def test_work_keeps_its_curve_its_last_samples_and_its_result(person, finish):
    owner = Owner(user=person("root", is_staff=True).user)
    job = finish(services.start_work(owner=owner, work=learn, label="poems", arguments={"losses": [3.0, 2.5]}))
    assert (job.queue, job.figures) == ("training", {"device": "cpu"})
    assert (job.progress["losses"], job.progress["texts"]) == ([3.0, 2.5], ["sample at 2.5"])


def test_a_stopping_worker_hands_back_its_own_jobs_and_the_attempt_does_not_count(guest):
    ours, theirs = guest.hide(), guest.hide()
    stopping = running.claim(ours.id, worker="stopping", device="cpu")
    running.claim(theirs.id, worker="other", device="cpu")
    recovery.hand_back("stopping")
    assert [(now["state"], now["attempts"]) for now in map(guest.status, (ours, theirs))] == [
        ("queued", 0),
        ("running", 1),
    ]
    running.claim(ours.id, worker="restarted", device="cpu")
    with pytest.raises(running.Superseded):
        stopping.report(Progress("Writing"))
