"""Work on models has no owner, so that it outlives the account of the admin who started it."""

from typing import Any

from django.db import migrations


def disown_work(apps: Any, schema_editor: Any) -> None:
    apps.get_model("jobs", "Job").objects.filter(kind="work").update(user=None)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]

    operations = [migrations.RunPython(disown_work, migrations.RunPython.noop)]
