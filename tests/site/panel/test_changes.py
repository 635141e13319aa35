"""The page of who changed which model, pool or account."""

from django.db.models import F

from stegoweb.accounts import audit
from stegoweb.accounts.models import Change
from stegoweb.jobs.models import Job
from stegoweb.jobs.signals import tidying
from tests.site.accounts.steps import set_up_app, sign_up

PAGE = "/admin/accounts/change/"


def log():
    return [f"{change.actor} | {change.subject} | {change.action}" for change in Change.objects.order_by("pk")]


def test_changes_to_a_model_are_logged_once_each(admin, village):
    for action in ("disable", "disable", "default", "delete", "delete"):
        admin.post(f"/admin/catalog/languagemodel/{village.pk}/do/{action}/", {"confirmed": "yes"})
    assert log() == [f"root | village | {action}" for action in ("Disabled", "Made the default", "Deleted")]


def test_training_and_its_cancelling_are_logged_once_each(admin, corpus):
    for _ in range(2):
        corpus.seek(0)
        admin.post("/admin/training/new/", {"name": "town", "method": "stbs", "preset": "tiny", "uploads": corpus})
    for _ in range(2):
        admin.post(f"/jobs/{Job.objects.get().id}/cancel/")
    assert log() == ["root | town | Started training", "root | town | Cancelled “Train town”"]


def test_a_conversion_is_logged_without_its_prompt(admin):
    admin.post("/admin/training/convert/", {"source": "a-folder", "name": "town", "prompt": "To a friend:"})
    assert log() == ["root | town | Started converting a-folder"]


def test_changes_to_a_pool_are_logged_without_its_strings(admin, pool):
    path = f"/admin/catalog/pool/{pool.pk}/"
    shown = {"initial-name": "Mine", "initial-enabled": "True"}
    for _ in range(2):
        admin.post(path + "change/", {**shown, "name": "Ours", "strings": "It was late\nIt was early"})
    chosen = {"action": "disable", "_selected_action": pool.starts.first().pk}
    admin.post(f"/admin/catalog/start/?pool={pool.pk}", chosen)
    admin.post(path + "delete/", {"post": "yes"})
    actions = ["Renamed from “Mine”", "Disabled", "Added 2 strings", "Disabled 1 string", "Deleted"]
    assert log() == [f"root | Ours of gutenberg | {action}" for action in actions]


def test_what_an_admin_did_outlives_an_account_and_what_its_owner_did_goes_with_it(admin, guest, django_user_model):
    sign_up(guest)
    set_up_app(guest)
    assert log() == ["ada | ada | Signed up", "ada | ada | Added an authenticator app"]
    path = f"/admin/auth/user/{django_user_model.objects.get(username='ada').pk}/"
    admin.post(path + "change/", {"is_staff": "on", "reset_second_factor": "on"})
    admin.post(path + "delete/", {"post": "yes"})
    actions = ["Switched off", "Made an admin", "Reset the second factor", "Deleted"]
    assert log() == [f"root | ada | {action}" for action in actions]


def test_hiding_revealing_and_cancelling_leave_no_line(admin, person, finish):
    ada = person("ada")
    finish(ada.reveal(finish(ada.hide(label="Train MARK")).cover))
    ada.post(f"/jobs/{ada.hide(label='Train MARK').id}/cancel/")
    job = ada.hide(label="Train MARK")
    admin.post("/admin/jobs/job/", {"action": "cancel", "_selected_action": job.id, "confirmed": "yes"})
    assert not Job.objects.open().exists() and log() == []


def test_the_page_is_searched_and_filtered_but_never_edited(admin, pool):
    audit.account("root", "<b>ada", "Switched off")
    audit.pool("root", pool, "Created")
    assert "&lt;b&gt;ada" in admin.get(PAGE).text
    for query in ({"q": "ada"}, {"area__exact": "pool"}):
        assert admin.get(PAGE, query).context["cl"].result_count == 1
    pk = Change.objects.first().pk
    admin.post(f"{PAGE}{pk}/delete/", {"post": "yes"})
    admin.post(f"{PAGE}{pk}/change/", {"actor": "nobody"})
    assert [change.actor for change in Change.objects.all()] == ["root", "root"]


def test_a_line_lasts_a_year(transactional_db):
    audit.account("root", "ada", "Switched off")
    Change.objects.update(at=F("at") - audit.LIFETIME)
    audit.account("root", "ada", "Switched on")
    tidying.send(None)
    assert log() == ["root | ada | Switched on"]
