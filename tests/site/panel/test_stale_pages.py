"""Saving a pool's pages after another tab has changed the pool."""

import pytest

from stegoweb.catalog import pools
from stegoweb.catalog.models import Pool
from tests.site.panel.pages import fields_of

# As the list shows them, newest first.
FIRST, SECOND, THIRD = "It was a fine day", "He was not there", "She went home"


@pytest.fixture
def path(pool):
    pools.add(pool, [THIRD, SECOND, FIRST])
    return f"/admin/catalog/start/?pool={pool.pk}"


@pytest.fixture
def save(admin, path):
    """Opens the list now. Call it later, with edits, to save that page."""
    opened = fields_of(admin.get(path))
    return lambda edits: admin.post(path, opened | edits | {"_save": ""}, follow=True)


def rows(pool):
    return list(pool.starts.order_by("-pk").values_list("text", "enabled"))


def test_only_what_was_edited_is_saved(pool, save):
    pool.starts.filter(text=FIRST).update(text="It was late")
    pool.starts.filter(text=SECOND).update(enabled=False)
    save({"form-0-enabled": "", "form-1-text": "He was there"})
    assert rows(pool) == [("It was late", False), ("He was there", False), (THIRD, True)]


def test_a_deleted_string_stays_deleted_and_the_rest_are_saved(pool, save):
    pool.starts.filter(text__in=[FIRST, SECOND]).delete()
    page = save({"form-1-text": "He was there", "form-2-text": "She went out"}).text
    assert rows(pool) == [("She went out", True)]
    assert "“He was there” was not saved" in page and page.count("was not saved") == 1


def test_a_page_whose_strings_are_all_gone(pool, save):
    pool.starts.all().delete()
    assert "No start strings here" in save({}).text


def test_two_edits_of_one_string_ask_before_one_wins(admin, pool, path, save):
    pool.starts.filter(text=FIRST).update(text="It was late")
    refused = save({"form-0-text": "It was early"})
    assert "This became “It was late”" in refused.text and rows(pool)[0] == ("It was late", True)
    admin.post(path, fields_of(refused) | {"_save": ""})
    assert rows(pool) == [("It was early", True), (SECOND, True), (THIRD, True)]


def test_a_refused_page_keeps_each_string_beside_its_own_tick_box(pool, save):
    sent = list(pool.starts.order_by("-pk"))
    pool.starts.filter(text=THIRD).update(uses=9)
    pools.add(pool, ["They were late"])
    refused = save({"form-0-text": "- ?"})
    assert list(refused.context["cl"].result_list) == sent


def test_adding_strings_does_not_undo_a_new_name_or_state(admin, pool):
    path = f"/admin/catalog/pool/{pool.pk}/change/"
    opened = fields_of(admin.get(path))
    Pool.objects.filter(pk=pool.pk).update(name="Ours", enabled=False)
    admin.post(path, opened | {"strings": FIRST})
    pool.refresh_from_db()
    assert (pool.name, pool.enabled, rows(pool)) == ("Ours", False, [(FIRST, True)])

    refused = admin.post(path, opened | {"name": "Theirs"})
    assert "This became “Ours”" in refused.text
    admin.post(path, fields_of(refused))
    pool.refresh_from_db()
    assert (pool.name, pool.enabled) == ("Theirs", False)


def test_every_page_of_a_deleted_pool_says_so(admin, pool, path, save):
    pages = [f"/admin/catalog/pool/{pool.pk}/{page}/" for page in ("change", "delete", "fill")]
    pool.delete()
    assert "That pool has been deleted" in save({}).text
    for page in (path, *pages):
        for send in (admin.get, admin.post):
            assert "That pool has been deleted" in send(page, follow=True).text
