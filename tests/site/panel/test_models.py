import pickle
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import stego
from stego.store.file import ModelFile
from stegoweb.catalog import files, registry, services
from stegoweb.catalog.models import Chunk, LanguageModel
from stegoweb.jobs import status
from stegoweb.jobs.models import Job
from tests.site.accounts.test_account import streamed

MODELS = "/admin/catalog/languagemodel/"


def act(admin, entry, action):
    return admin.post(f"{MODELS}{entry.pk}/do/{action}/", follow=True)


def upload(admin, data, name="Sent to me.safetensors"):
    return admin.post(f"{MODELS}import/", {"file": SimpleUploadedFile(name, data)}, follow=True)


def test_a_retired_model_leaves_the_form_and_still_reveals(admin, guest, village, finish):
    act(admin, village, "default")
    job = finish(guest.hide("Under the third step.", method="stbs"))
    assert job.model_name == "village"
    assert "cannot be deleted" in act(admin, village, "delete").text
    act(admin, village, "retire")
    assert "village" not in guest.get("/").text
    assert guest.send("/", secret="x", method="stbs", model="village").status_code == 400
    assert LanguageModel.objects.get(method="stbs", is_default=True).name == "reviews"
    assert status.revealed_secret(finish(guest.reveal(job.cover, serial=job.serial))) == "Under the third step."
    act(admin, village, "enable")
    assert services.choose(model="village")[0].uses == 2


def test_a_method_gets_its_default_back_when_a_model_is_enabled(admin):
    entry = LanguageModel.objects.get(name="gutenberg")
    act(admin, entry, "retire")
    assert services.choose()[0].name == "reviews"
    act(admin, entry, "enable")
    assert services.choose()[0].is_default and services.choose()[0] == entry


def test_only_an_added_model_that_nothing_needs_is_deleted(admin, guest, village):
    assert "cannot be deleted" in act(admin, LanguageModel.objects.get(name="reviews"), "delete").text
    job = guest.hide(method="stbs", model="village")
    assert "A job is using" in act(admin, village, "delete").text
    guest.post(f"/jobs/{job.id}/cancel/")
    assert "village is deleted" in act(admin, village, "delete").text
    assert not Chunk.objects.exists()


def test_an_export_reveals_elsewhere_and_imports_again(admin, guest, model_file, finish, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "CHUNK_BYTES", 1_000)
    assert "sent-to-me is imported" in upload(admin, model_file.read_bytes()).text
    entry = LanguageModel.objects.get(name="sent-to-me")
    shutil.rmtree(registry.local_path(entry).parent, ignore_errors=True)
    job = finish(guest.hide("Under the third step.", method="stbs", model=entry.name))
    data = streamed(admin.get(f"{MODELS}{entry.pk}/export/"))
    assert data == model_file.read_bytes()
    (tmp_path / "got").write_bytes(data)
    assert stego.reveal(job.cover, "plum river", serial=job.serial, model=tmp_path / "got") == "Under the third step."
    assert "already has that model" in upload(admin, data, "again.safetensors").text


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_a_bad_import_is_refused_and_nothing_in_it_runs(admin, model_file, tmp_path):
    good, before = model_file.read_bytes(), LanguageModel.objects.count()
    for data in (pickle.dumps(Trap(tmp_path / "ran")), good[: len(good) // 2], b"Just some text."):
        assert "model file" in upload(admin, data).context["form"].errors["file"][0]
    assert LanguageModel.objects.count() == before and not Chunk.objects.exists()
    assert not (tmp_path / "ran").exists()


def test_what_an_import_says_of_itself_stays_text(admin, model_file, tmp_path):
    file = ModelFile.read(model_file)
    about = {"corpus": "<script>", "credit": "\0", "detection": "high", "held_out_bits": [1]}
    ModelFile(file.settings | {"about": about}, file.tensors).write(tmp_path / "odd")
    assert "&lt;script&gt;" in upload(admin, (tmp_path / "odd").read_bytes()).text
    assert admin.get(MODELS).status_code == 200


def test_the_page_shows_the_figures(admin):
    model, entry = stego.load_model("reviews"), LanguageModel.objects.get(name="reviews")
    page = admin.get(f"{MODELS}{entry.pk}/change/").text
    assert f"{model.about['detection']:.0%}" in page and f"{model.about['held_out_bits']:.2f}" in page
    assert model.id in page and "Pang" in page and "/?model=reviews" in page


def test_installing_is_ordered_once_and_enables_nothing_by_itself(admin):
    entry = LanguageModel.objects.get(name="smollm2-360m")
    for _ in range(2):
        assert "Install smollm2-360m" in act(admin, entry, "install").text
    assert Job.objects.get().queue == "training"
    with pytest.raises(stego.InputError):
        services.choose(model=entry.name)
    act(admin, entry, "enable")
    assert services.choose(model=entry.name) == (entry, None)


def test_a_reveal_does_not_reach_for_a_model_that_was_never_fetched(village, monkeypatch, tmp_path):
    monkeypatch.setattr("stego.store.pretrained.path", lambda name: tmp_path / name)
    assert [model.method for model in services.models_to_try()] == ["clls", "stbs", "stbs"]
    assert [model.method for model in services.models_to_try(first="stbs")] == ["stbs", "stbs", "clls"]
