import base64
import json

import pytest
from django.test import Client

from stegoweb.api import endpoints
from stegoweb.api.urls import api
from stegoweb.catalog.models import LanguageModel
from stegoweb.jobs.models import Job

ORDER = {"secret": "Meet at nine.", "passphrase": "plum river stone", "candidates": 4}
ON_A_JOB = [("get", ""), ("post", "/cancel"), ("delete", "/secret"), ("delete", "")]


@pytest.mark.parametrize("options", [{"method": "clls"}, {"method": "stbs"}, {"method": "stbs", "optimal": True}])
@pytest.mark.parametrize(
    "secret", [{"secret": " שלום\r\n👩‍👩‍👧\0 "}, {"secret_base64": base64.b64encode(b"\xff\0\xfe").decode()}]
)
def test_a_secret_comes_back_as_it_went_in(result, options, secret):
    hidden = result("hide", candidates=4, **options, **secret)
    assert (hidden["state"], hidden["method"], hidden["secret"]) == ("succeeded", options["method"], None)
    revealed = result("reveal", text=hidden["text"], serial=hidden["serial"])
    assert {key: revealed[key] for key in ("secret", "secret_base64") if revealed[key]} == secret


def test_a_pretrained_model_that_an_admin_installed(person, finish, result):
    entry = LanguageModel.objects.get(name="smollm2-135m")
    person("root", is_staff=True).post(f"/admin/catalog/languagemodel/{entry.pk}/do/install/")
    if (job := finish(Job.objects.get())).error_code == "model_missing":
        pytest.skip(job.error)
    entry.refresh_from_db()
    assert entry.installed
    hidden = result("hide", secret="At nine.", method="llm", topic="a note about the garden")
    assert result("reveal", text=hidden["text"])["secret"] == "At nine."


def test_a_failure_says_why(result):
    failed = result("reveal", text=result("hide", **ORDER)["text"], passphrase="another")
    assert (failed["state"], failed["secret"], failed["error_code"]) == ("failed", None, "wrong_key")
    assert "passphrase" in failed["error"]
    assert failed["error"] != Job.objects.get(pk=failed["id"]).error  # The row has only a summary in the clear.


def test_a_revealed_secret_is_not_in_the_history_and_can_be_wiped(ada, result):
    path = f"/api/jobs/{result('reveal', text=result('hide', **ORDER)['text'])['id']}"
    assert "Meet at nine" not in ada.get("/api/history").text
    assert ada.get(path).json()["secret"] == "Meet at nine."
    assert ada.delete(f"{path}/secret").json()["secret"] is None
    assert ada.get(path).json()["secret"] is None


def test_cancel_and_delete(ada):
    job = ada.start("hide", **ORDER)
    assert ada.post(f"{job}/cancel").json()["state"] == "cancelled"
    assert ada.delete(job).json() == {"deleted": 1}
    assert ada.get(job).status_code == 404


def test_anothers_job_is_not_found(ada, caller):
    job = ada.start("hide", **ORDER)
    for other in (caller("bob"), caller("root", is_staff=True)):
        assert [getattr(other, verb)(job + end).status_code for verb, end in ON_A_JOB] == [404] * 4
        assert other.get("/api/history").json()["jobs"] == []
        assert other.delete("/api/history").json() == {"deleted": 0}
        assert other.get("/api/models").status_code == 200
        assert other.start("hide", **ORDER) and other.start("reveal", text="Some text.")
    assert ada.get(job).json()["state"] == "queued"


def test_a_file_comes_back_with_its_name(result):
    hidden = result("hide", secret_base64="AP8=", file_name="Straße 5.key")
    revealed = result("reveal", text=hidden["text"])
    assert (revealed["secret_base64"], revealed["file_name"]) == ("AP8=", "Straße 5.key")


def test_a_thread_gives_every_secret_and_names_the_one_that_is_meant(result):
    old, new = (result("hide", secret=secret)["text"] for secret in ("At nine.", "Make it ten."))
    reply = result("reveal", text=f"{new}\n\nOn Monday, Sam wrote:\n> {old}")
    assert [(each["secret"], each["quoted"]) for each in reply["secrets"]] == [
        ("Make it ten.", False),
        ("At nine.", True),
    ]
    assert (reply["secret"], reply["secrets"][0]["model"]) == ("Make it ten.", "everyday")
    both = result("reveal", text=f"{old}\n\n{new}")
    assert (both["secret"], [each["secret"] for each in both["secrets"]]) == (None, ["At nine.", "Make it ten."])


def test_a_reply_in_parts_is_rewritten_and_still_reveals(ada, caller, result, run_jobs):
    hidden = result("hide", secret="Meet at nine, by the old mill.", reply_to="Free on Saturday?", part_length=100)
    assert len(hidden["parts"]) > 1 and max(map(len, hidden["parts"])) <= 100

    def edit(action, **fields):
        started = ada.send(f"jobs/{hidden['id']}/{action}", {"revision": 0, "index": 1, **fields})
        run_jobs()
        return ada.get(f"/api/jobs/{started.json()['id']}").json() if started.status_code == 202 else started

    assert caller("bob").send(f"jobs/{hidden['id']}/rewrite", {"revision": 0, "index": 0}).status_code == 404
    assert hidden["sentences"][1] not in edit("alternatives")["alternatives"]
    rewritten = edit("rewrite", sentence="Room 12 is free.")
    assert (rewritten["revision"], rewritten["sentences"][:2]) == (1, [hidden["sentences"][0], "Room 12 is free."])
    assert [job["text"] for job in ada.get("/api/history").json()["jobs"]] == [rewritten["text"]]
    stale = edit("rewrite")
    assert (stale.status_code, stale.json()["code"]) == (409, "cover_changed")
    assert result("reveal", text="\n\n".join(rewritten["parts"]))["secret"] == "Meet at nine, by the old mill."


def test_every_endpoint_wants_a_live_token(ada, person):
    job_id = ada.start("hide", **ORDER).split("/")[-1]
    ada.user.is_active = False
    ada.user.save()
    strangers = [person(), person("bob"), Client(headers={"Authorization": "Bearer stego_é"}), ada]
    paths = api.get_openapi_schema()["paths"]
    assert len(paths) == 12
    for path, verbs in paths.items():
        statuses = {each.generic(verb, path.format(job_id=job_id)).status_code for each in strangers for verb in verbs}
        assert statuses == {401}, path


def test_history_pages_and_filters(ada):
    for label in "abc":
        ada.start("hide", label=f"note-{label * 3}", **ORDER)
    ada.start("hide", keep=False, **ORDER)
    first = ada.get("/api/history", {"limit": 2}).json()
    second = ada.get("/api/history", {"limit": 2, "before": first["older"]}).json()
    assert [job["label"][-1] for job in first["jobs"] + second["jobs"]] == list("cba") and second["older"] is None
    assert len(ada.get("/api/history", {"search": "bbb", "state": "queued"}).json()["jobs"]) == 1
    assert ada.delete("/api/history").json() == {"deleted": 4}


def test_models(ada):
    models = {model["method"]: model for model in ada.get("/api/models").json() if model["is_default"]}
    assert [model["name"] for model in models.values()] == ["everyday", "smollm2-135m", "everyday-stbs"]
    assert models["stbs"]["pools"] == ["Standard"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"secret": ""}, "secret"),
        ({"secret": None}, "secret"),
        ({"secret": "x" * 40_000}, "secret"),
        ({"secret": "x" * 1_001, "method": "llm"}, "secret"),
        ({"secret_base64": "eA=="}, "secret"),
        ({"secret": None, "secret_base64": "é!"}, "secret_base64"),
        ({"passphrase": ["plum river stone"]}, "passphrase"),
        ({"passphrase": "password"}, "passphrase"),
        ({"file_name": "note.txt"}, "file_name"),
        ({"secret": None, "secret_base64": "eA==", "file_name": "../note.txt"}, "secret"),
        ({"secret": None, "secret_base64": "eA==", "file_name": ""}, "secret"),
        ({"part_length": 5}, "part_length"),
        ({"reply_to": "x" * 5_001}, "reply_to"),
        ({"pass_phrase": "plum river stone"}, "pass_phrase"),
        ({"method": "rot13"}, "method"),
        ({"model": "nothing\0"}, "model"),
        ({"model": "\ud800"}, "model"),
        ({"model": "reviews", "method": "clls"}, "model"),
        ({"pool": "nothing"}, "pool"),
        ({"label": "\ud800"}, "label"),
        ({"candidates": 10**30}, "candidates"),
    ],
)
def test_bad_input_is_refused_without_being_echoed(ada, change, field):
    response = ada.send("hide", ORDER | change)
    assert (response.status_code, response.json()["field"]) == (400, field)
    assert response.json()["code"] in ("invalid_input", "over_limit", "empty", "weak_passphrase")
    assert "plum river" not in response.text and "Meet at" not in response.text
    assert not Job.objects.exists()


@pytest.mark.parametrize("body", ["", "secret=Meet", "[]", '{"secret": "Meet', "[" * 100_000], ids=range(5))
def test_a_body_that_is_no_json_object(ada, body):
    response = ada.send("hide", body)
    assert response.status_code == 400 and "JSON" in response.json()["error"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_body_in_utf8(ada, encoding):
    body = json.dumps(ORDER | {"label": "Café – 5 €"}, ensure_ascii=False).encode(encoding)
    assert ada.send("hide", body).json()["label"] == "Café – 5 €"


@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis", "utf-16", "utf-16-le"])
def test_a_body_in_another_encoding_is_never_guessed_at(ada, encoding):
    body = json.dumps(ORDER | {"secret": "Привет"}, ensure_ascii=False).encode(encoding)
    response = ada.send("hide", body)
    assert response.status_code == 400 and "JSON" in response.json()["error"]
    assert not Job.objects.exists()


def test_a_field_that_is_given_twice(ada):
    response = ada.send("hide", '{"secret": "One", "secret": "Two", "passphrase": "plum river stone"}')
    assert (response.status_code, response.json()["field"]) == (400, "secret")


def test_every_endpoint_refuses_an_unknown_parameter_and_does_nothing(ada):
    job_id = ada.start("hide", **ORDER).split("/")[-1]
    bodies = {
        "/api/hide": ORDER,
        "/api/reveal": {"text": "Some text.", "passphrase": "plum river stone"},
        "/api/sealed/write": {"payload_base64": "A" * 40},
        "/api/sealed/find": {"text": "Some text."},
        "/api/jobs/{job_id}/verdict": {"question": "1", "size": 0, "opened": False},
        "/api/jobs/{job_id}/alternatives": {"revision": 0, "index": 0},
        "/api/jobs/{job_id}/rewrite": {"revision": 0, "index": 0},
    }
    for path, verbs in api.get_openapi_schema()["paths"].items():
        for verb in verbs:
            url = path.format(job_id=job_id) + "?stat=failed"
            response = ada.generic(verb, url, json.dumps(bodies.get(path, {})), "application/json")
            assert (response.status_code, response.json()["field"]) == (400, "stat"), path
    assert Job.objects.get().state == "queued"


def test_a_filter_that_would_be_ignored_is_refused(ada):
    ada.start("hide", **ORDER)
    assert ada.delete("/api/history?state=failed").json()["field"] == "state"
    assert ada.delete("/api/history", {"state": "failed"}, "application/json").status_code == 400
    assert ada.get("/api/history?state=failed&state=queued").json()["field"] == "state"
    assert Job.objects.exists()


@pytest.mark.parametrize("path", ["/api/", "/api/hid", "/api/history/", "/api/jobs/not-an-id"])
@pytest.mark.parametrize("verb", ["GET", "POST"])
def test_an_unknown_path_answers_in_json(ada, verb, path):
    response = ada.generic(verb, path)
    assert response.status_code == 404 and "/api/docs" in response.json()["error"]


def test_a_wrong_method_and_a_fault_answer_in_json(ada, monkeypatch):
    response = ada.get("/api/hide")
    assert (response.status_code, response["Allow"], response.json()["field"]) == (405, "POST", None)
    monkeypatch.setattr(endpoints, "offered_models", lambda: 1 / 0)
    ada.raise_request_exception = False
    response = ada.get("/api/models")
    assert response.status_code == 500 and "The server failed" in response.json()["error"]


def test_the_limits_of_the_pages_hold_here_too(ada, settings):
    settings.OPEN_JOBS_PER_OWNER = 1
    assert [ada.send("hide", ORDER).status_code for _ in range(2)] == [202, 429]
