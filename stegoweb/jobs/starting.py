"""Starting jobs. What can be judged without loading a model is refused at once, and never queued."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import transaction
from django.views.decorators.debug import sensitive_variables

import stego
from stegoweb.catalog import methods
from stegoweb.catalog import services as catalog

from . import broker, drafts, retention
from .admission import Refused, admit
from .models import LABEL_CHARACTERS, Job, Kind, Queue
from .owners import Owner
from .sealing import seal

logger = logging.getLogger(__name__)

# For a refusal that is the fault of the job's state, and not of the request.
CONFLICTS = {"cover_changed", "no_draft"}


@sensitive_variables()
def hide(*, owner: Owner, secret: str | bytes, passphrase: str, **options: Any) -> Job:
    """The options are those of `_start_hide`. A `stego.NamedFile` keeps its name."""
    name = secret.name if isinstance(secret, stego.NamedFile) else None
    private = {"secret": secret, "secret_name": name, "passphrase": passphrase}
    return _start_hide(owner, private, partial(stego.check_hide, secret, passphrase), **options)


@sensitive_variables()
def write(*, owner: Owner, payload: bytes, **options: Any) -> Job:
    """A hide of a secret that its owner has sealed."""
    return _start_hide(owner, {"payload": payload}, partial(stego.check_write, payload), **options)


@sensitive_variables()
def _start_hide(
    owner: Owner,
    private: dict[str, Any],
    check: Callable[..., None],
    *,
    method: str | None = None,
    model: str | None = None,
    pool: str | None = None,
    candidates: int | None = None,
    bits: int | None = None,
    opening: str | None = None,
    optimal: bool = False,
    topic: str | None = None,
    reply_to: str | None = None,
    part_length: int | None = None,
    **keeping: Any,
) -> Job:
    options = {
        "candidates": candidates,
        "bits": bits,
        "opening": opening,
        "optimal": optimal,
        "topic": topic,
        "reply_to": reply_to,
        "part_length": part_length,
    }
    job = _new_job(Kind.HIDE, owner, is_sealed="payload" in private, **keeping)
    with _refusing():
        entry, chosen_pool = catalog.choose(method=method, model=model, pool=pool)
        check(method=entry.method, **options)
    job.queue, job.method, job.model_name = _queue_for(entry.method), entry.method, entry.name
    # By id, because an admin may rename the pool while the job waits.
    pool_id = chosen_pool.pk if chosen_pool else None
    return _submit(job, owner, {**private, **options, "pool_id": pool_id})


@sensitive_variables()
def reveal(*, owner: Owner, text: str, passphrase: str, **options: Any) -> Job:
    """The options are those of `_start_reveal`."""
    private = {"text": text, "passphrase": passphrase}
    return _start_reveal(owner, private, partial(stego.check_reveal, text, passphrase), **options)


@sensitive_variables()
def find(*, owner: Owner, text: str, **options: Any) -> Job:
    """A reveal whose owner keeps the key, and answers the worker's questions."""
    return _start_reveal(owner, {"text": text}, partial(stego.check_find, text), **options)


@sensitive_variables()
def _start_reveal(
    owner: Owner,
    private: dict[str, Any],
    check: Callable[..., None],
    *,
    serial: str | None = None,
    topic: str | None = None,
    method: str | None = None,
    model: str | None = None,
    **keeping: Any,
) -> Job:
    job = _new_job(Kind.REVEAL, owner, is_sealed="passphrase" not in private, **keeping)
    with _refusing():
        check(serial=serial, topic=topic)
        if method:
            methods.info(method)  # Refuses one that does not exist.
        named = catalog.installed_model(model).method if model else method
        job.queue = _queue_for(named or stego.expected_method(serial, topic))
    return _submit(job, owner, {**private, "serial": serial, "topic": topic, "method": method, "model": model})


def alternatives(*, owner: Owner, hide: Job, revision: int, index: int) -> Job:
    """A job that offers other sentences for one place in a cover, and changes nothing."""
    return _start_edit(owner, hide, {"action": "alternatives", "revision": revision, "index": index})


@sensitive_variables()
def rewrite(*, owner: Owner, hide: Job, revision: int, index: int, sentence: str | None = None) -> Job:
    """A job that puts this sentence, or else one of the model's, at `index`, and gives the hide the new cover."""
    if sentence is not None and len(sentence) > stego.limits.SENTENCE_CHARACTERS:
        message = f"The sentence is over {stego.limits.SENTENCE_CHARACTERS} characters. Shorten it."
        raise Refused(message, field="sentence", code="over_limit")
    arguments = {"action": "rewrite", "revision": revision, "index": index, "sentence": sentence}
    return _start_edit(owner, hide, arguments)


@sensitive_variables()
def _start_edit(owner: Owner, hide: Job, arguments: dict[str, Any]) -> Job:
    if hide.kind != Kind.HIDE:
        raise Refused("Only a hide has a cover to rewrite.", status=409, code="no_draft")
    with _refusing():
        drafts.load(hide, arguments["revision"])
    # The library checks the index exactly. This keeps out numbers too large to store.
    if abs(arguments["index"]) > len(hide.sentences):
        raise Refused(f"The cover has {len(hide.sentences)} sentences. Choose one of them.", field="index")
    job = _new_job(Kind.EDIT, owner, is_sealed=hide.is_sealed, keep=False)
    job.hide, job.queue, job.method, job.model_name = hide, hide.queue, hide.method, hide.model_name
    return _submit(job, owner, arguments)


def start_work(*, owner: Owner, work: Callable[..., dict[str, Any]], label: str, arguments: dict[str, Any]) -> Job:
    """Runs `work(progress=..., device=..., **arguments)` on the training queue, and keeps its result as figures."""
    job = Job(kind=Kind.WORK, queue=Queue.TRAINING, label=label[:LABEL_CHARACTERS])
    return _submit(job, owner, {"work": f"{work.__module__}.{work.__name__}", "arguments": arguments})


def _new_job(
    kind: Kind, owner: Owner, *, is_sealed: bool, label: str = "", keep: bool = True, keep_for_a_day: bool = False
) -> Job:
    if len(label) > LABEL_CHARACTERS:
        message = f"The label is over {LABEL_CHARACTERS} characters. Shorten it."
        raise Refused(message, field="label", code="over_limit")
    if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in label):
        raise Refused("The label has a character that cannot be stored.", field="label")
    # No password guards a guest's history, so it holds a job for long only if they ask.
    brief = not keep or (owner.user is None and not keep_for_a_day)
    return Job(kind=kind, is_sealed=is_sealed, label=label, keep=keep, brief=brief)


def _queue_for(method: str | None) -> Queue:
    return Queue.GPU if method and methods.info(method).prefers_gpu else Queue.CPU


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except stego.StegoError as error:
        status = 409 if error.code in CONFLICTS else 400
        raise Refused(str(error), field=error.field, status=status, code=error.code) from None


@sensitive_variables()
def _submit(job: Job, owner: Owner, arguments: dict[str, Any]) -> Job:
    job.user, job.guest, job.sealed_input = owner.user, owner.guest, seal(arguments)
    if job.kind != Kind.WORK and (lifetime := retention.lifetime(owner.user)):
        job.expires_at = job.created_at + lifetime
    with transaction.atomic():
        if job.kind != Kind.WORK:
            admit(owner, job.kind)
        job.save(force_insert=True)
        transaction.on_commit(partial(broker.send, job))
    logger.info("job=%s queued kind=%s queue=%s", job.id, job.kind, job.queue)
    return job
