"""Starting the admins' long tasks, and clearing up after them.

These jobs belong to the site and have no owner, so nothing that befalls an admin's account stops them.
"""

import hashlib
import json
from collections.abc import Callable
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

import stego
from stegoweb.catalog import builds, conversions, files
from stegoweb.catalog.models import Pool, StoredFile, lock_catalog
from stegoweb.jobs import services
from stegoweb.jobs.models import Job, JobQuerySet, Kind
from stegoweb.jobs.owners import Owner

# The name of one of NLTK's corpora, or uploaded files.
Corpus = str | list[UploadedFile]


def runs() -> JobQuerySet:
    return Job.objects.filter(kind=Kind.WORK).order_by("-created_at")


def check_not_training(name: str) -> None:
    if runs().open().filter(label=f"Train {name}").exists():
        raise stego.InputError(f"A model called “{name}” is being trained. Choose another name.", field="name")
    if runs().open().filter(label=f"Convert {name}").exists():
        raise stego.InputError(f"A model called “{name}” is being converted. Choose another name.", field="name")


@transaction.atomic
def train(*, name: str, method: str, preset: str, corpus: Corpus, speaker: str = "") -> Job:
    arguments = {"name": name, "method": method, "preset": preset, "speaker": speaker}
    fingerprint = _fingerprint(corpus, arguments)
    if job := _under_way(fingerprint):
        return job
    check_not_training(name)
    return _start(builds.train, f"Train {name}", corpus, arguments, fingerprint)


@transaction.atomic
def convert(*, name: str, source: str, temperature: float | None, cutoff: float | None, prompt: str | None) -> Job:
    arguments = {"name": name, "source": source, "temperature": temperature, "cutoff": cutoff, "prompt": prompt}
    fingerprint = _fingerprint([], arguments)
    if job := _under_way(fingerprint):
        return job
    check_not_training(name)
    return _queue(conversions.convert, f"Convert {name}", arguments, fingerprint)


@transaction.atomic
def fill(*, pool: Pool, count: int, corpus: Corpus, speaker: str = "") -> Job:
    arguments = {"pool_id": pool.pk, "count": count, "speaker": speaker}
    fingerprint = _fingerprint(corpus, arguments)
    if job := _under_way(fingerprint):
        return job
    return _start(builds.fill, f"Fill {pool.name} of {pool.model}", corpus, arguments, fingerprint)


def _under_way(fingerprint: str) -> Job | None:
    """The job of this very order, if its form was sent twice. The lock makes the second wait for the first."""
    lock_catalog()
    return runs().open().filter(figures__order=fingerprint).first()


def _start(
    work: Callable[..., dict[str, Any]], label: str, corpus: Corpus, arguments: dict[str, Any], fingerprint: str
) -> Job:
    ids = [] if isinstance(corpus, str) else [files.store(str(upload.name), upload).pk for upload in corpus]
    job = _queue(work, label, {**arguments, "corpus": ids or corpus}, fingerprint)
    StoredFile.objects.filter(pk__in=ids).update(job_id=job.id)
    return job


def _queue(work: Callable[..., dict[str, Any]], label: str, arguments: dict[str, Any], fingerprint: str) -> Job:
    job = services.start_work(owner=Owner(), work=work, label=label, arguments=arguments)
    # The job's results take the fingerprint's place when it succeeds.
    job.figures = {"order": fingerprint}
    job.save(update_fields=["figures"])
    return job


def _fingerprint(corpus: Corpus, arguments: dict[str, Any]) -> str:
    contents = corpus if isinstance(corpus, str) else [_digest(upload) for upload in corpus]
    return hashlib.sha256(json.dumps([contents, arguments]).encode()).hexdigest()


def _digest(upload: UploadedFile) -> str:
    digest = hashlib.sha256()
    for chunk in upload.chunks():
        digest.update(chunk)
    upload.seek(0)
    return digest.hexdigest()


def drop_corpus(*, job: Job, **_: Any) -> None:
    if job.kind == Kind.WORK:
        StoredFile.objects.filter(job_id=job.id).delete()


def drop_stray_corpora(**_: Any) -> None:
    """Those of jobs whose process died just as they ended."""
    StoredFile.objects.filter(job_id__isnull=False).exclude(job_id__in=runs().open().values("pk")).delete()
