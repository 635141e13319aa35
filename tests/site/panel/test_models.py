import pickle
import shutil

import pytest
import safetensors.numpy
from django.core.files.uploadedfile import SimpleUploadedFile

import stego
from stego.store.file import ModelFile
from stegoweb.catalog import files, registry, services
from stegoweb.catalog.models import Chunk, LanguageModel
from stegoweb.jobs import status
from stegoweb.jobs.models import Job
from tests.site.accounts.test_account import streamed

MODELS = "/admin/catalog/languagemodel/"
PASSPHRASE = "plum river lantern"


def act(admin, entry, action, **fields):
    return admin.post(f"{MODELS}{entry.pk}/do/{action}/", fields, follow=True)


def leave_enabled(*entries):
    for other in LanguageModel.objects.exclude(pk__in=[entry.pk for entry in entries]):
        registry.disable(other)


def upload(admin, data, name="Sent to me.safetensors"):
    return admin.post(f"{MODELS}import/", {"file": SimpleUploadedFile(name, data)}, follow=True)


def test_a_disabled_model_leaves_the_form_and_still_reveals(admin, guest, village, finish):
    act(admin, village, "default")
    job = finish(guest.hide("Under the third step.", method="stbs"))
    assert job.model_name == "village"
    assert "cannot be deleted" in act(admin, village, "delete").text
    act(admin, village, "disable")
    assert "village" not in guest.get("/").text
    assert guest.send("/", secret="x", method="stbs", model="village").status_code == 400
    assert LanguageModel.objects.get(method="stbs", is_default=True).source == "bundled"
    assert status.revealed_secret(finish(guest.reveal(job.cover, serial=job.serial))) == "Under the third step."
    act(admin, village, "enable")
    assert services.choose(model="village")[0].uses == 2


def test_the_last_model_of_a_method_is_disabled_only_after_a_warning(admin, village):
    entry = LanguageModel.objects.get(name="gutenberg")
    leave_enabled(entry, village)
    assert "last enabled CLLS model" in act(admin, entry, "disable").text
    assert services.choose()[0] == entry
    act(admin, entry, "disable", confirmed="yes")
    assert services.choose()[0] == village
    act(admin, entry, "enable")
    assert services.choose()[0].is_default and services.choose()[0] == entry


@pytest.mark.parametrize("action", ["disable", "delete"])
def test_the_last_model_of_all_goes_only_after_a_warning(admin, village, action):
    leave_enabled(village)
    assert "Nobody will be able to hide anything" in act(admin, village, action).text
    assert "Nobody can hide" not in admin.get("/admin/").text
    act(admin, village, action, confirmed="yes")
    assert "Nobody can hide" in admin.get("/admin/").text


def test_only_an_added_model_that_nothing_needs_is_deleted(admin, guest, village):
    job = guest.hide(method="stbs", model="village")
    assert "A job is using" in act(admin, village, "delete", confirmed="yes").text
    guest.post(f"/jobs/{job.id}/cancel/")
    assert "Delete village?" in act(admin, village, "delete").text
    assert "village is deleted" in act(admin, village, "delete", confirmed="yes").text
    assert not Chunk.objects.exists()
    assert "That model has been deleted" in act(admin, village, "delete", confirmed="yes").text


@pytest.mark.parametrize(("name", "reason"), [("reviews", "comes with stegoweb"), ("village", "has been used here")])
def test_the_page_and_the_refusal_say_why_a_model_stays(admin, village, name, reason):
    entry = LanguageModel.objects.get(name=name)
    services.count_use(entry)
    assert reason in admin.get(f"{MODELS}{entry.pk}/change/").text
    assert f"“{name}” cannot be deleted" in act(admin, entry, "delete", confirmed="yes").text


def test_a_model_without_start_strings_gets_no_pool(transactional_db, model_file, monkeypatch):
    monkeypatch.setattr(stego.load_model(model_file), "starts", ())
    assert not registry.add(path=model_file, name="village", source="imported").pools.exists()


def test_an_export_reveals_elsewhere_and_imports_again(admin, guest, model_file, finish, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "CHUNK_BYTES", 1_000)
    assert "sent-to-me is imported" in upload(admin, model_file.read_bytes()).text
    entry = LanguageModel.objects.get(name="sent-to-me")
    shutil.rmtree(registry.local_path(entry).parent, ignore_errors=True)
    job = finish(guest.hide("Under the third step.", method="stbs", model=entry.name, passphrase=PASSPHRASE))
    data = streamed(admin.get(f"{MODELS}{entry.pk}/export/"))
    (tmp_path / "got").write_bytes(data)
    assert stego.reveal(job.cover, PASSPHRASE, serial=job.serial, model=tmp_path / "got") == "Under the third step."
    assert "already has that model" in upload(admin, data, "again.safetensors").text


def test_an_export_states_its_id_even_if_the_stored_file_does_not(admin, model_file, tmp_path):
    with safetensors.safe_open(model_file, "np") as file:
        bare = safetensors.numpy.save(safetensors.numpy.load_file(model_file), {"stego": file.metadata()["stego"]})
    upload(admin, bare)
    entry = LanguageModel.objects.get(name="sent-to-me")
    registry.local_path(entry).unlink(missing_ok=True)
    response = admin.get(f"{MODELS}{entry.pk}/export/")
    size = (tmp_path / "got").write_bytes(streamed(response))
    with safetensors.safe_open(tmp_path / "got", "np") as file:
        assert (file.metadata()["id"], size) == (entry.digest, int(response["Content-Length"]))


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


def test_installing_is_ordered_once_and_ordering_it_enables_nothing(admin):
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
    methods = [model.method for model in services.models_to_try()]
    assert set(methods) == {"clls", "stbs"} and methods == sorted(methods)
    assert [model.method for model in services.models_to_try(first="stbs")] == methods[::-1]
