"""Work out from the rows what admins had decided, and fold the state "retired" into "disabled"."""

from typing import Any

from django.db import migrations

FIRST_DEFAULTS = ["gutenberg", "reviews", "smollm2-135m"]


def infer_choices(apps: Any, schema_editor: Any) -> None:
    entries = apps.get_model("catalog", "LanguageModel").objects
    entries.filter(is_default=True).exclude(name__in=FIRST_DEFAULTS).update(chosen_by_admin=True)

    # "Disabled" was only how the larger model started. Where it is installed, it is now to be the default.
    if entries.filter(name="smollm2-135m", is_default=True).exists():
        entries.filter(source="pretrained", state="disabled").exclude(digest="").update(state="enabled")

    entries.filter(state="retired").update(state="disabled")


class Migration(migrations.Migration):
    dependencies = [("catalog", "0002_chosen_by_admin")]

    operations = [migrations.RunPython(infer_choices, migrations.RunPython.noop)]
