"""Which model is the default, as models arrive and admins choose."""

from types import SimpleNamespace

import pytest

import stego
from stego.store import pretrained
from stegoweb.catalog import builtin, downloads, registry, services
from stegoweb.catalog.models import LanguageModel
from tests.site.panel.test_models import MODELS, act


def named(name):
    return LanguageModel.objects.get(name=name)


def default(method):
    return services.choose(method=method)[0].name


@pytest.fixture
def install(transactional_db, monkeypatch):
    """Call it to finish a download. A stand-in of the converted size saves fetching gigabytes."""

    def finish(name):
        size = pretrained.SOURCES[name].download_bytes * 0.55
        model = SimpleNamespace(id=name, method="llm", size=size, about={}, characters_per_byte=13)
        monkeypatch.setattr(stego, "install_model", lambda name, progress: model)
        downloads.fetch(named(name))

    return finish


def test_a_new_site_offers_every_bundled_model_and_the_smallest_pretrained_one(transactional_db):
    bundled = [info for info in stego.list_models() if info.method != "llm"]
    assert {entry.name for entry in services.offered_models()} == {"smollm2-135m", *(info.name for info in bundled)}
    for method in ("clls", "stbs"):
        assert default(method) == next(info.name for info in bundled if info.method == method)


def test_the_librarys_new_default_takes_over_and_the_old_one_stays_offered(transactional_db, bundle):
    before = default("stbs")
    bundle("newer", first=True)
    builtin.register()
    assert default("stbs") == "newer" and named(before) in services.offered_models()


def test_another_new_model_is_only_offered(transactional_db, bundle):
    before = default("stbs")
    bundle("extra", first=False)
    builtin.register()
    assert default("stbs") == before and named("extra") in services.offered_models()


def test_an_admins_choice_stands_until_they_give_it_up(admin, bundle):
    entry = named(default("stbs"))
    assert "Keep as default" in admin.get(f"{MODELS}{entry.pk}/change/").text
    assert "Let the site choose" in act(admin, entry, "default").text
    bundle("newer", first=True)
    builtin.register()
    assert default("stbs") == entry.name
    act(admin, entry, "release")
    assert default("stbs") == "newer"


def test_a_restart_does_not_bring_back_a_disabled_model(admin, bundle):
    before = default("stbs")
    bundle("newer", first=True)
    builtin.register()
    act(admin, named("newer"), "disable")
    builtin.register()
    assert default("stbs") == before and named("newer").state == "disabled"


def test_an_own_model_makes_way_for_a_bundled_one_of_its_name(village, bundle):
    bundle("village", first=True)
    builtin.register()
    village.refresh_from_db()
    assert village.name == "village-2" and services.load(village).id == village.digest
    assert named("village").source == "bundled"


def test_the_largest_installed_llm_is_the_default(install):
    for name in ("smollm2-135m", "smollm2-1.7b"):
        install(name)
        assert default("llm") == name
    install("smollm2-360m")
    assert default("llm") == "smollm2-1.7b" and named("smollm2-360m").state == "disabled"


def test_an_installed_llm_leaves_an_admins_choice_alone(admin, install):
    act(admin, named("smollm2-135m"), "default")
    install("smollm2-360m")
    assert default("llm") == "smollm2-135m"


def test_an_llm_that_was_disabled_stays_so_when_another_worker_fetches_it(install):
    install("smollm2-360m")
    registry.disable(named("smollm2-360m"))
    install("smollm2-360m")
    builtin.register()
    assert default("llm") == "smollm2-135m"


def test_installing_does_not_switch_the_llm_method_back_on(install):
    registry.disable(named("smollm2-135m"))
    install("smollm2-360m")
    assert not services.offered_models().filter(method="llm").exists()
