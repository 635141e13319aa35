"""A full disk, played by a database that refuses every write until the reserve has shrunk."""

import sqlite3
from contextlib import contextmanager

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from stegoweb.jobs import expiry, reserve, services
from stegoweb.jobs.models import Job


@contextmanager
def full_disk(*, needs, name="SQLITE_FULL"):
    def refuse(execute, sql, *rest):
        if sql.startswith(("UPDATE", "DELETE")) and reserve.SIZE - reserve.path().stat().st_size < needs:
            cause = sqlite3.OperationalError()
            cause.sqlite_errorname = name
            raise OperationalError from cause
        return execute(sql, *rest)

    reserve.refill()
    with connection.execute_wrapper(refuse):
        yield


@pytest.mark.parametrize("way", ["button", "deletion", "time"])
def test_a_secret_is_wiped_on_a_full_disk_and_the_reserve_grows_back(guest, revealed, way):
    Job.objects.update(secret_expires_at=timezone.now())
    with full_disk(needs=2 * reserve.PIECE):
        if way == "button":
            guest.post(f"/jobs/{revealed.id}/wipe/")
        elif way == "deletion":
            services.delete(jobs=Job.objects.all())
        else:
            expiry.wipe_secrets()
    assert not Job.objects.filter(sealed_secret__isnull=False).exists()
    assert reserve.path().stat().st_size == reserve.SIZE - 2 * reserve.PIECE
    expiry.tidy()
    assert reserve.path().stat().st_size == reserve.SIZE


@pytest.mark.parametrize(("name", "left"), [("SQLITE_FULL", 0), ("SQLITE_BUSY", reserve.SIZE)])
def test_a_wipe_that_the_reserve_cannot_help_fails_aloud(guest, name, left):
    job = guest.hide()
    with full_disk(needs=2 * reserve.SIZE, name=name), pytest.raises(OperationalError):
        services.wipe_secret(job=job)
    assert reserve.path().stat().st_size == left
