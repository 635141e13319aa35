import pytest

import stego
from stegoweb.catalog import services
from stegoweb.catalog.models import LanguageModel
from stegoweb.jobs.models import Job
from tests.library import checkpoints


@pytest.fixture
def tiny(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return checkpoints.writer(tmp_path / "checkpoints" / "Tiny Qwen", "qwen3")


def order(admin, **fields):
    usual = {"source": "Tiny Qwen", "name": "Russian chat", "temperature": "2", "cutoff": "", "prompt": ""}
    return admin.post("/admin/training/convert/", usual | fields)


def test_converting_adds_a_model_that_hides_and_reveals(admin, tiny, finish):
    assert "/admin/training/convert/" in admin.get("/admin/catalog/languagemodel/").text
    prompt = checkpoints.PROMPTS["Russian"].replace("\n", "\r\n")
    page = order(admin, prompt=prompt).url
    assert order(admin, prompt=prompt).url == page
    assert "Choose another name" in order(admin).text
    job = finish(Job.objects.get(queue="training"))
    assert job.state == "succeeded" and len(job.figures["samples"]) == 3
    assert "Open the model" in admin.get(page).text

    entry = LanguageModel.objects.get(name="russian-chat")
    assert (entry.method, entry.source, entry.is_default) == ("llm", "converted", False)
    model = services.load(services.choose(model="russian-chat")[0])
    assert model.sampling.inverse_temperature == 128
    cover = stego.hide("At nine.", "a long passphrase", model=model).text
    assert not cover.isascii() and stego.reveal(cover, "a long passphrase", model=model) == "At nine."


def test_a_model_that_cannot_be_converted_fails_with_its_reason(admin, tiny, run_jobs):
    (tiny / "config.json").write_text('{"model_type": "gemma2"}')
    pages = {"gemma2": order(admin).url, "no folder": order(admin, source="absent", name="other").url}
    run_jobs()
    for reason, page in pages.items():
        assert reason in admin.get(page).context["job"].error
    assert not LanguageModel.objects.filter(source="converted").exists()


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"source": "/etc"}, "owner/name"),
        ({"source": "../checkpoints"}, "owner/name"),
        ({"source": ".."}, "owner/name"),
        ({"source": "https://example.org/a/b"}, "owner/name"),
        ({"temperature": "9"}, "0.25 to 4"),
        ({"prompt": "给朋友：周五可以请假。"}, "Chinese or Japanese"),
        ({"name": "Gutenberg"}, "already a model"),
    ],
)
def test_a_refusal_keeps_what_was_typed(admin, fields, words):
    page = order(admin, **fields).text
    assert words in page and all(typed in page for typed in fields.values())
    assert not Job.objects.exists()
