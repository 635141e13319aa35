"""How the files beside this one were made. It runs on the code of commit a356939, with that commit's dependencies.

mkdir old && git archive a356939 | tar -x -C old
cd old && PYTHONPATH=. python ../tests/site/first_release/make.py
"""

import json
import lzma
import os
import runpy
import sqlite3
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
SITE_KEY = "the key of a site that only tests have ever run"
PASSWORD, PASSPHRASE = "tall green lantern", "plum river otter"


def fill_database():
    from django.contrib.auth.models import User
    from django.core.files.uploadedfile import SimpleUploadedFile

    from stegoweb.accounts import invitations, tokens
    from stegoweb.catalog import pools, registry
    from stegoweb.catalog.models import LanguageModel, Pool
    from stegoweb.jobs import running, services
    from stegoweb.jobs.owners import Owner
    from stegoweb.panel import orders

    def finish(job):
        running.run(job.id, worker="old", device="cpu")
        job.refresh_from_db()
        assert job.state == "succeeded", job.error
        return job

    root = User.objects.create_superuser("root", password=PASSWORD)
    ada = User.objects.create_user("ada", password=PASSWORD)
    for user in (root, ada):
        services.set_retention(user=user, days=None)
    invitations.create(note="Bob")

    prose = runpy.run_path(HERE.parent / "panel" / "corpora.py")["prose"]().encode()
    for method in ("clls", "stbs"):
        corpus = [SimpleUploadedFile("village.txt", prose)]
        finish(orders.train(user=root, name=f"village-{method}", method=method, preset="tiny", corpus=corpus))
    pools.add(
        Pool.objects.create(model=LanguageModel.objects.get(name="village-clls"), name="Mornings"), ["At dawn the"]
    )

    def hide(model, **options):
        order = {"secret": f"Hidden with {model}.", "passphrase": PASSPHRASE, "label": f"By {model}", **options}
        return services.hide(owner=Owner(user=ada), model=model, **order)

    jobs = [finish(hide(model)) for model in ("gutenberg", "reviews", "village-stbs")]
    jobs.append(finish(hide("village-clls", pool="Mornings")))
    registry.retire(LanguageModel.objects.get(name="village-stbs"))
    return {
        "token": tokens.create(user=ada, name="script"),
        "waiting": str(hide("village-clls", pool="Mornings").id),
        "hides": [
            {"id": str(job.id), "model": job.model_name, "text": job.cover, "serial": job.serial} for job in jobs
        ],
    }


def main():
    import django
    from django.core.management import call_command

    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            STEGOWEB_DATA_DIR=folder, STEGOWEB_SECRET_KEY=SITE_KEY, DJANGO_SETTINGS_MODULE="stegoweb.settings"
        )
        django.setup()
        call_command("migrate", verbosity=0)
        call_command("createcachetable")
        facts = {"site_key": SITE_KEY, "password": PASSWORD, "passphrase": PASSPHRASE, **fill_database()}
        sqlite3.connect(f"{folder}/stegoweb.sqlite3").execute("VACUUM INTO ?", [f"{folder}/copy"])
        (HERE / "stegoweb.sqlite3.xz").write_bytes(lzma.compress(Path(folder, "copy").read_bytes()))
    (HERE / "facts.json").write_text(json.dumps(facts, indent=2) + "\n")


if __name__ == "__main__":
    main()
