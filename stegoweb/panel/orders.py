"""Starting the admins' long tasks, and clearing up after them."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from stegoweb.catalog import builds, files
from stegoweb.catalog.models import Pool, StoredFile
from stegoweb.jobs import services
from stegoweb.jobs.models import Job, JobQuerySet, Kind
from stegoweb.jobs.owners import Owner

# The name of one of NLTK's corpora, or uploaded files.
Corpus = str | list[UploadedFile]


def runs() -> JobQuerySet:
    return Job.objects.filter(kind=Kind.WORK).order_by("-created_at")


def is_training(name: str) -> bool:
    return runs().open().filter(label=f"Train {name}").exists()


def train(*, user: User, name: str, method: str, preset: str, corpus: Corpus) -> Job:
    return _start_on(corpus, user, builds.train, f"Train {name}", name=name, method=method, preset=preset)


def fill(*, user: User, pool: Pool, count: int, corpus: Corpus) -> Job:
    return _start_on(corpus, user, builds.fill, f"Fill {pool.name} of {pool.model}", pool_id=pool.pk, count=count)


@transaction.atomic
def _start_on(corpus: Corpus, user: User, work: Callable[..., dict[str, Any]], label: str, **arguments: Any) -> Job:
    ids = [] if isinstance(corpus, str) else [files.store(str(upload.name), upload).pk for upload in corpus]
    arguments["corpus"] = ids or corpus
    job = services.start_work(owner=Owner(user=user), work=work, label=label, arguments=arguments)
    StoredFile.objects.filter(pk__in=ids).update(job_id=job.id)
    return job


def drop_corpus(*, job: Job, **_: Any) -> None:
    if job.kind == Kind.WORK:
        StoredFile.objects.filter(job_id=job.id).delete()


def drop_stray_corpora(**_: Any) -> None:
    """Those of jobs whose process died just as they ended."""
    StoredFile.objects.filter(job_id__isnull=False).exclude(job_id__in=runs().open().values("pk")).delete()
