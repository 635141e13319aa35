"""Everything that a person can do to a job. Pages, API and admin all come through here."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.views.decorators.debug import sensitive_variables

import stego
from stego import ModelMissingError, StegoError
from stegoweb.catalog import services as catalog
from stegoweb.catalog.models import LanguageModel

from . import broker, ending, reserve, updates
from .admission import Refused, admit
from .models import LABEL_CHARACTERS, Job, JobQuerySet, Kind, Queue, Retention, State
from .owners import GUEST_KEY, Owner
from .sealing import seal

__all__ = ["Refused"]

logger = logging.getLogger(__name__)

# For a guest who asks, and for a job that no worker takes. It is short of a day by more than
# the time between two tidyings.
GUEST_LIFETIME = timedelta(hours=23, minutes=55)


@sensitive_variables()
def hide(
    *,
    owner: Owner,
    secret: str | bytes,
    passphrase: str,
    method: str | None = None,
    model: str | None = None,
    pool: str | None = None,
    candidates: int | None = None,
    bits: int | None = None,
    opening: str | None = None,
    optimal: bool = False,
    topic: str | None = None,
    label: str = "",
    keep: bool = True,
    keep_for_a_day: bool = False,
) -> Job:
    with _refusing():
        _check_label(label)
        entry, chosen_pool = catalog.choose(method=method, model=model, pool=pool)
        options = {"candidates": candidates, "bits": bits, "opening": opening, "optimal": optimal, "topic": topic}
        stego.check_hide(secret, passphrase, method=entry.method, **options)
    queue = Queue.GPU if method_info(entry.method).prefers_gpu else Queue.CPU
    job = Job(kind=Kind.HIDE, queue=queue, method=entry.method, model_name=entry.name, label=label, keep=keep)
    job.brief = _is_brief(owner, keep, keep_for_a_day)
    # By id, because an admin may rename the pool while the job waits.
    options["pool_id"] = chosen_pool.pk if pool and chosen_pool else None
    return _submit(job, owner, {"secret": secret, "passphrase": passphrase, **options})


@sensitive_variables()
def reveal(
    *,
    owner: Owner,
    text: str,
    passphrase: str,
    serial: str | None = None,
    topic: str | None = None,
    method: str | None = None,
    model: str | None = None,
    label: str = "",
    keep: bool = True,
    keep_for_a_day: bool = False,
) -> Job:
    with _refusing():
        stego.check_reveal(text, passphrase, serial=serial, topic=topic)
        _check_label(label)
        if model:
            installed_model(model)
    queue = Queue.GPU if topic or method == "llm" else Queue.CPU
    job = Job(kind=Kind.REVEAL, queue=queue, label=label, keep=keep)
    job.brief = _is_brief(owner, keep, keep_for_a_day)
    arguments = {"text": text, "passphrase": passphrase, "serial": serial, "topic": topic}
    return _submit(job, owner, {**arguments, "method": method, "model": model})


def installed_model(name: str) -> LanguageModel:
    """A disabled model still reveals, but a reveal never downloads one."""
    entry = LanguageModel.objects.filter(name=name).first() if name.isprintable() else None
    if entry is None or not entry.installed:
        raise ModelMissingError("This site has no model of that name installed.", field="model")
    return entry


def method_info(method: str) -> stego.MethodInfo:
    return next(info for info in stego.list_methods() if info.name == method)


def _is_brief(owner: Owner, keep: bool, keep_for_a_day: bool) -> bool:
    """No password guards a guest's history, so it holds a job for long only if they ask."""
    return not keep or (owner.user is None and not keep_for_a_day)


@contextmanager
def _refusing() -> Iterator[None]:
    """What the library can judge without loading a model is refused at once, and never queued."""
    try:
        yield
    except StegoError as error:
        raise Refused(str(error), field=error.field) from None


def _check_label(label: str) -> None:
    if len(label) > LABEL_CHARACTERS:
        raise Refused(f"The label is over {LABEL_CHARACTERS} characters. Shorten it.", field="label")
    if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in label):
        raise Refused("The label has a character that cannot be stored.", field="label")


def start_work(*, owner: Owner, work: Callable[..., dict[str, Any]], label: str, arguments: dict[str, Any]) -> Job:
    """Runs `work(progress=..., device=..., **arguments)` on the training queue, and keeps its result as figures."""
    job = Job(kind=Kind.WORK, queue=Queue.TRAINING, label=label[:LABEL_CHARACTERS])
    return _submit(job, owner, {"work": f"{work.__module__}.{work.__name__}", "arguments": arguments})


def _submit(job: Job, owner: Owner, arguments: dict[str, Any]) -> Job:
    job.user, job.guest, job.sealed_input = owner.user, owner.guest, seal(arguments)
    if job.kind != Kind.WORK and (lifetime := _lifetime(owner.user)):
        job.expires_at = job.created_at + lifetime
    with transaction.atomic():
        if job.kind != Kind.WORK:
            admit(owner)
        job.save(force_insert=True)
        transaction.on_commit(partial(broker.send, job))
    logger.info("job=%s queued kind=%s queue=%s", job.id, job.kind, job.queue)
    return job


@reserve.may_draw
def cancel(*, job: Job) -> None:
    """Ends the job now, unless it has ended. A worker that is running it stops at its next progress report."""
    ending.end(job, Job.objects.open(), State.CANCELLED)


@reserve.may_draw
def wipe_secret(*, job: Job) -> None:
    Job.objects.filter(pk=job.pk).wipe()
    job.sealed_secret = job.sealed_error = job.secret_expires_at = None
    transaction.on_commit(ending.scrub, robust=True)
    updates.announce(job.id)


@reserve.may_draw
def delete(*, jobs: JobQuerySet) -> int:
    cancelled = list(jobs.open())
    for job in cancelled:
        cancel(job=job)
    # Cancelling changes a job's state and expiry, so the caller's filter may no longer match it.
    doomed = jobs | Job.objects.filter(pk__in=[job.pk for job in cancelled])
    _, counts = doomed.only("pk").delete()
    transaction.on_commit(ending.scrub, robust=True)
    return counts.get(Job._meta.label, 0)


def retention_days(user: User) -> int | None:
    retention = Retention.objects.filter(user=user).first()
    return retention.days if retention else Retention.DEFAULT_DAYS


def set_retention(*, user: User, days: int | None) -> None:
    """Applies to the jobs that the user has already, too. None keeps them until they are deleted."""
    Retention.objects.update_or_create(user=user, defaults={"days": days})
    _apply_retention(user)


def adopt_guest_jobs(*, request: HttpRequest | None, user: User, **_: Any) -> None:
    if request is not None and (guest := request.session.pop(GUEST_KEY, "")):
        jobs = Job.objects.filter(guest=guest)
        jobs.filter(keep=True).update(brief=False)
        jobs.update(user=user, guest="")
        _apply_retention(user)


def _lifetime(user: User | None) -> timedelta | None:
    if user is None:
        return GUEST_LIFETIME
    days = retention_days(user)
    return None if days is None else timedelta(days=days)


def _apply_retention(user: User) -> None:
    lifetime = _lifetime(user)
    Job.objects.history_of(Owner(user=user)).update(expires_at=None if lifetime is None else F("created_at") + lifetime)
