"""Rows as the first release stored them."""

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from stegoweb.catalog.models import LanguageModel, Pool
from stegoweb.jobs import ending, status
from stegoweb.jobs.models import SECRET_LIFETIME, Job
from stegoweb.jobs.sealing import seal

FIRST = ("jobs", "0001_initial")
QUOTING = [
    "No secret came out. The text stops matching the model near 'it's hunter2'. from'. It was changed there, or "
    "another model wrote it, or it hides nothing. If the cover ends before that point, check the passphrase.",
    "No secret came out. If the sender gave a topic, it is needed too. Otherwise: the text stops matching the model "
    "near 'is hunter2 from'. It was changed there, or another model wrote it, or it hides nothing.",
    "The model cannot go on from 'hunter2'. End with a commoner word, or a full stop.",
]
PLAIN = "This text is too short to hide anything. Paste the whole of it."


@pytest.fixture
def old_jobs(transactional_db):
    executor = MigrationExecutor(connection)
    executor.migrate([FIRST])
    yield executor.loader.project_state(FIRST).apps.get_model("jobs", "Job").objects
    call_command("migrate", verbosity=0)


def test_an_upgrade_clears_quoted_words_and_keeps_the_rest(old_jobs, finish, settings):
    pool = Pool.objects.create(model=LanguageModel.objects.get(name="gutenberg"), name="Mine")
    pool.starts.create(text="It was late in the evening")
    order = {"secret": "Meet at nine.", "passphrase": "plum river otter", "pool": "Mine", "optimal": False}
    order |= {"candidates": 2, "bits": None, "opening": None, "topic": None}
    waiting = old_jobs.create(kind="hide", model_name="gutenberg", guest="g", keep=False, sealed_input=seal(order))
    rows = [old_jobs.create(kind="reveal", state="failed", error=error) for error in (PLAIN, *QUOTING)]

    call_command("migrate", verbosity=0)
    ending.scrub()

    errors = [Job.objects.get(pk=row.pk).error for row in rows]
    assert errors[0] == PLAIN
    assert errors[1].endswith("check the passphrase.")
    assert not any(b"hunter2" in path.read_bytes() for path in settings.DATA_DIR.glob("*.sqlite3*"))
    job = finish(Job.objects.get(pk=waiting.pk))
    assert job.cover.startswith("It was late in the evening")
    assert (job.expires_at - job.finished_at).total_seconds() == 600


def test_an_upgrade_keeps_a_revealed_secret_and_gives_errors_their_codes(old_jobs):
    held = {"sealed_secret": seal(b"\xff\0"), "secret_expires_at": timezone.now() + SECRET_LIFETIME}
    revealed = old_jobs.create(kind="reveal", state="succeeded", method="stbs", model_name="reviews", **held)
    failed = old_jobs.create(kind="reveal", state="failed", error_code="SerialNeededError")

    call_command("migrate", verbosity=0)

    assert status.revealed_secret(Job.objects.get(pk=revealed.pk)) == b"\xff\0"
    assert Job.objects.get(pk=failed.pk).error_code == "serial_needed"
