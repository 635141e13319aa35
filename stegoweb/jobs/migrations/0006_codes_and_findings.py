from cryptography.fernet import InvalidToken
from django.apps.registry import Apps
from django.db import migrations

from stegoweb.jobs.sealing import seal, unseal

# Rows named an error by its class.
CODES = {
    "CorpusError": "invalid_corpus",
    "DeviceError": "invalid_device",
    "DownloadCancelled": "download_cancelled",
    "DownloadFailed": "download_failed",
    "InputError": "invalid_input",
    "InternalError": "internal_error",
    "KeyChanged": "key_changed",
    "LimitError": "over_limit",
    "ModelError": "invalid_model",
    "ModelMissingError": "model_missing",
    "NotACoverError": "not_a_cover",
    "RevealError": "no_secret",
    "SerialNeededError": "serial_needed",
    "SeveralSecretsError": "several_secrets",
    "StegoError": "failed",
    "TimeLimit": "time_limit",
    "WorkerLost": "worker_lost",
}


def name_errors_by_code(apps: Apps, _: object) -> None:
    failed = apps.get_model("jobs", "Job").objects.filter(state="failed")
    for name in set(failed.values_list("error_code", flat=True)) & CODES.keys():
        failed.filter(error_code=name).update(error_code=CODES[name])


def list_revealed_secrets(apps: Apps, _: object) -> None:
    """A reveal held one bare secret, and now holds a list of what it found."""
    for job in apps.get_model("jobs", "Job").objects.filter(kind="reveal", sealed_secret__isnull=False):
        assert job.sealed_secret is not None
        try:
            secret = unseal(job.sealed_secret)
        except InvalidToken:  # As good as wiped.
            continue
        found = {"secret": secret, "name": None, "cover": "", "quoted": False}
        found |= {"method": job.method, "model": job.model_name}
        job.sealed_secret = seal({"found": [found], "unopened": None})
        job.save(update_fields=["sealed_secret"])


class Migration(migrations.Migration):
    dependencies = [("jobs", "0005_sealed_jobs_and_edits")]

    operations = [
        migrations.RunPython(name_errors_by_code, migrations.RunPython.noop),
        migrations.RunPython(list_revealed_secrets, migrations.RunPython.noop),
    ]
