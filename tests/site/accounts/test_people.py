"""Switching an account off, and deleting an admin."""

import pytest
from django.contrib.auth.models import User

from stegoweb.accounts import tokens
from stegoweb.catalog.models import LanguageModel
from stegoweb.jobs.models import Job
from tests.site.accounts.steps import sign_in, signed_in


@pytest.fixture
def root(person):
    return person("root", is_staff=True)


def edit(admin, user, **ticked):
    assert admin.post(f"/admin/auth/user/{user.pk}/change/", ticked).status_code == 302


def test_switching_off_ends_jobs_sessions_and_tokens_for_good(root, person, finish):
    ada, bob = person("ada"), person("bob")
    jobs = [finish(ada.hide()), ada.hide(), ada.hide(forget="on"), bob.hide()]
    key = tokens.create(user=ada.user, name="laptop")
    edit(root, ada.user)
    states = [Job.objects.get(pk=job.pk).state for job in jobs]
    assert states == ["succeeded", "cancelled", "cancelled", "queued"]

    edit(root, ada.user, is_active="on")
    assert not signed_in(ada) and tokens.authenticate(key) is None
    sign_in(ada, password="correct horse")
    assert signed_in(ada) and signed_in(bob)


def test_switching_on_revives_no_session_however_the_account_was_switched_off(root, person):
    ada = person("ada")
    User.objects.filter(username="ada").update(is_active=False)
    edit(root, ada.user, is_active="on")
    assert not signed_in(ada)


def test_a_new_role_disturbs_nothing(root, person):
    ada = person("ada")
    ada.hide()
    edit(root, ada.user, is_active="on", is_staff="on")
    assert signed_in(ada) and Job.objects.get().state == "queued"


def test_training_outlives_the_admin_who_started_it(root, person):
    ada = person("ada", is_staff=True)
    entry = LanguageModel.objects.get(name="smollm2-360m")
    ada.post(f"/admin/catalog/languagemodel/{entry.pk}/do/install/")
    edit(root, ada.user)
    root.post(f"/admin/auth/user/{ada.user.pk}/delete/", {"post": "yes"})
    assert list(Job.objects.values_list("user", "state")) == [(None, "queued")]
    assert root.get(f"/admin/training/{Job.objects.get().pk}/").status_code == 200


def test_the_last_admin_is_warned_and_must_agree(root, person):
    person("off", is_staff=True, is_active=False)
    assert "only admin" in root.get("/accounts/delete/").text
    assert "Tick this" in root.post("/accounts/delete/", {"password": "correct horse"}).text
    assert signed_in(root)
    root.post("/accounts/delete/", {"password": "correct horse", "no_admin": "on"})
    assert not User.objects.filter(username="root").exists()


def test_one_of_two_admins_just_leaves(root, person):
    person("ada", is_staff=True)
    assert "only admin" not in root.get("/accounts/delete/").text
    assert root.post("/accounts/delete/", {"password": "correct horse"}).url == "/"
