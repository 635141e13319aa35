import re

from cryptography.fernet import InvalidToken
from django.apps.registry import Apps
from django.db import migrations

from stegoweb.jobs.sealing import seal, unseal

# Each stored message that quotes its input, and the same message without the quotation.
QUOTATIONS = {
    r"near '.*'\. It was changed there": "at one place. It was changed there",
    r"No serial holds '.*?'\.": "It has a character that no serial holds.",
    r"cannot go on from .*\. End with": "cannot go on from the last word. End with",
    r"cannot spell .*\. Use letters": "cannot spell some characters. Use letters",
    r"cannot hold .*, which mail": "cannot hold one of these characters, which mail",
}


def clear_quotations(apps: Apps, _: object) -> None:
    failed = apps.get_model("jobs", "Job").objects.exclude(kind="work").exclude(error="")
    for pk, stored in list(failed.values_list("pk", "error")):
        cleared = stored
        for quoting, plain in QUOTATIONS.items():
            cleared = re.sub(quoting, plain, cleared, flags=re.DOTALL)
        if cleared != stored:
            failed.filter(pk=pk).update(error=cleared)


def mark_brief_jobs(apps: Apps, _: object) -> None:
    """A guest's other jobs were promised a day, and keep it."""
    apps.get_model("jobs", "Job").objects.filter(keep=False).update(brief=True)


def queue_pools_by_id(apps: Apps, _: object) -> None:
    pools = apps.get_model("catalog", "Pool").objects
    for job in apps.get_model("jobs", "Job").objects.filter(kind="hide", sealed_input__isnull=False):
        assert job.sealed_input is not None
        try:
            arguments = unseal(job.sealed_input)
        except InvalidToken:  # The worker tells the owner that the site's key has changed.
            continue
        name = arguments.pop("pool", None)
        pool = pools.filter(model__name=job.model_name, name=name).first()
        arguments.setdefault("pool_id", pool.pk if pool else None)
        job.sealed_input = seal(arguments)
        job.save(update_fields=["sealed_input"])


class Migration(migrations.Migration):
    dependencies = [("catalog", "0001_initial"), ("jobs", "0002_brief_jobs_and_sealed_errors")]

    operations = [
        migrations.RunPython(clear_quotations, migrations.RunPython.noop),
        migrations.RunPython(mark_brief_jobs, migrations.RunPython.noop),
        migrations.RunPython(queue_pools_by_id, migrations.RunPython.noop),
    ]
