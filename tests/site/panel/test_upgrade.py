"""A catalog as the first release left it, carried through the migrations."""

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

import stego
from stegoweb.catalog import services
from stegoweb.catalog.models import LanguageModel, Start
from stegoweb.jobs.models import Job

FIRST_SCHEMA = ("catalog", "0001_initial")
# Name, method, source, state, whether it is the default, and size.
FIRST_ROWS = [
    ("gutenberg", "clls", "bundled", "enabled", True, 0),
    ("reviews", "stbs", "bundled", "enabled", True, 0),
    ("smollm2-135m", "llm", "pretrained", "enabled", True, 271_165_108),
    ("smollm2-360m", "llm", "pretrained", "disabled", False, 725_779_468),
]
INSTALLED = {"digest": "52adb215ef92f847abe1793f2c14ad76", "size": 370_000_000}


def upgrade():
    call_command("migrate", verbosity=0)


def defaults():
    return dict(LanguageModel.objects.filter(is_default=True).values_list("method", "name"))


@pytest.fixture
def old(transactional_db, bundle):
    """The old table's rows. The library that the site then upgrades to has a new STBS default."""
    LanguageModel.objects.all().delete()
    executor = MigrationExecutor(connection)
    executor.migrate([FIRST_SCHEMA, ("panel", None)])
    entries = executor.loader.project_state(FIRST_SCHEMA).apps.get_model("catalog", "LanguageModel").objects
    for row in FIRST_ROWS:
        fields = dict(zip(("name", "method", "source", "state", "is_default", "size"), row, strict=True))
        digest = stego.load_model(row[0]).id if fields["source"] == "bundled" else ""
        entries.create(**fields, digest=digest, characters_per_byte=13)
    bundle("newer", first=True)
    yield entries
    upgrade()


def test_an_untouched_site_follows_the_library(old):
    old.get(name="reviews").pools.create(name="Standard").starts.create(text="The", enabled=False, uses=7)
    upgrade()
    assert defaults()["stbs"] == "newer" and defaults()["llm"] == "smollm2-135m"
    assert {"gutenberg", "reviews", "newer"} <= {entry.name for entry in services.offered_models()}
    assert list(Start.objects.filter(pool__model__name="reviews").values_list("enabled", "uses")) == [(False, 7)]


def test_any_other_default_was_an_admins_choice(old):
    old.filter(name__in=["reviews", "smollm2-135m"]).update(is_default=False)
    old.filter(name="smollm2-360m").update(is_default=True, state="enabled")
    old.create(name="mine", method="stbs", source="trained", is_default=True, digest="1", characters_per_byte=9)
    upgrade()
    assert defaults()["stbs"] == "mine" and defaults()["llm"] == "smollm2-360m"
    assert services.choose(model="newer")[0].state == "enabled"


@pytest.mark.parametrize(("state", "default"), [("disabled", "smollm2-360m"), ("retired", "smollm2-135m")])
def test_a_larger_llm_that_is_installed_takes_over_unless_it_was_retired(old, state, default):
    old.filter(name="smollm2-360m").update(state=state, **INSTALLED)
    upgrade()
    assert defaults()["llm"] == default


def test_retired_models_are_disabled_and_a_method_that_was_off_stays_off(old):
    old.filter(name="smollm2-135m").update(state="retired", is_default=False)
    old.filter(name="smollm2-360m").update(**INSTALLED)
    upgrade()
    assert set(LanguageModel.objects.filter(method="llm").values_list("state", flat=True)) == {"disabled"}


def test_work_that_an_admin_started_passes_to_the_site(old, admin):
    work, hide = (Job.objects.create(kind=kind, user=admin.user) for kind in ("work", "hide"))
    upgrade()
    assert Job.objects.get(user=None) == work and Job.objects.get(user=admin.user) == hide
