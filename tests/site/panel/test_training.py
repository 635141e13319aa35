import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from stego import limits
from stegoweb.catalog import services
from stegoweb.catalog.models import Chunk, LanguageModel, StoredFile
from stegoweb.jobs.models import Job
from stegoweb.jobs.signals import tidying
from tests.library.chats import whatsapp_android
from tests.site.panel.corpora import prose


def order(admin, *uploads, **fields):
    usual = {"name": "My Village", "method": "stbs", "preset": "tiny", "uploads": uploads}
    return admin.post("/admin/training/new/", usual | fields)


def test_training_adds_a_model_and_drops_the_corpus(admin, finish):
    halves = [
        SimpleUploadedFile("a.txt", prose(200).encode("utf-16")),
        SimpleUploadedFile("a.txt", prose(2000).encode()),
    ]
    page = order(admin, *halves).url
    job = finish(Job.objects.get(queue="training"))
    entry = LanguageModel.objects.get(name="my-village")
    assert job.state == "succeeded" and len(job.figures["samples"]) == 3
    assert "Open the model" in admin.get(page).text
    assert set(entry.about) >= {"corpus", "held_out_bits", "detection"}
    assert entry.pools.get().starts.exists()
    assert list(StoredFile.objects.all()) == [entry.file]


def test_a_chat_offers_its_speakers_and_trains_on_one(admin, finish):
    talk = [each for message in prose().split("\n\n") for each in (("Ana & Jo", message), ("Ben", "Zebras hum."))]

    def export():
        return SimpleUploadedFile("WhatsApp Chat with Ben.txt", whatsapp_android(talk).encode())

    asked = order(admin, export()).text
    assert "Ana &amp; Jo (400 messages)</option>" in asked and 'value="My Village"' in asked
    assert "Nobody in the chat" in order(admin, export(), speaker="Eve").text
    assert "no chat" in order(admin, SimpleUploadedFile("a.txt", prose().encode()), speaker="Ben").text
    assert not Job.objects.exists()
    order(admin, export(), speaker="Ana & Jo")
    assert finish(Job.objects.get()).state == "succeeded"
    entry = LanguageModel.objects.get(name="my-village")
    model = services.load(entry)
    assert model.knows("baker") and not model.knows("zebras") and "Ben" not in str(entry.about)


def test_training_on_an_installed_nltk_corpus(admin, finish, tmp_path, monkeypatch):
    import nltk

    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    reader = nltk.corpus.LazyCorpusLoader("webtext", nltk.corpus.PlaintextCorpusReader, r".*\.txt")
    monkeypatch.setattr(nltk.corpus, "webtext", reader)
    (tmp_path / "corpora/webtext").mkdir(parents=True)
    (tmp_path / "corpora/webtext/village.txt").write_text(prose())
    assert "valid choice" in order(admin, nltk="/etc").text
    order(admin, nltk="nltk:webtext")
    assert finish(Job.objects.get()).state == "succeeded"
    assert LanguageModel.objects.get(name="my-village").about["corpus"] == "webtext"


def test_another_admin_can_cancel(admin, person, corpus, finish):
    order(admin, corpus)
    job = Job.objects.get()
    person("deputy", is_staff=True).post(f"/jobs/{job.id}/cancel/")
    assert finish(job).state == "cancelled"
    assert not Chunk.objects.exists() and not LanguageModel.objects.filter(name="my-village").exists()


@pytest.mark.parametrize(
    ("data", "reason"), [(b"Too short.", "small"), (b"PK\3\4\0\0", "letter.docx: The file is not plain")]
)
def test_a_useless_corpus_fails_with_its_reason(admin, run_jobs, data, reason):
    page = order(admin, SimpleUploadedFile("letter.docx", data)).url
    run_jobs()
    assert reason in admin.get(page).context["job"].error
    assert not Chunk.objects.exists()


def test_refusals_keep_what_was_typed(admin, corpus, monkeypatch):
    page = order(admin).text
    assert "Choose the text" in page and 'value="My Village"' in page
    assert "already a model" in order(admin, corpus, name="Gutenberg").text
    assert "Latin letters" in order(admin, corpus, name="../").text
    monkeypatch.setattr(limits, "CORPUS_BYTES", 100)
    corpus.seek(0)
    assert "at most. This is" in order(admin, corpus).text
    assert not Job.objects.exists() and not Chunk.objects.exists()


def upload(paragraphs=400):
    return SimpleUploadedFile("village.txt", prose(paragraphs).encode())


def test_a_name_is_taken_while_it_trains(admin, model_file):
    order(admin, upload())
    assert "is being trained" in order(admin, upload(300)).text
    assert "is being trained" in order(admin, upload(), method="clls").text
    file = SimpleUploadedFile("My Village.safetensors", model_file.read_bytes())
    assert "is being trained" in admin.post("/admin/catalog/languagemodel/import/", {"file": file}).text
    assert Job.objects.count() == StoredFile.objects.count() == 1


def test_a_form_sent_twice_leads_to_one_job(admin, pool):
    assert order(admin, upload()).url == order(admin, upload()).url
    fills = [admin.post(f"/admin/catalog/pool/{pool.pk}/fill/", {"uploads": upload(), "count": 5}) for _ in range(2)]
    assert fills[0].url == fills[1].url
    assert Job.objects.count() == StoredFile.objects.count() == 2


def test_a_cancelled_training_can_be_ordered_again(admin):
    first = order(admin, upload()).url
    admin.post(f"/jobs/{Job.objects.get().id}/cancel/")
    assert order(admin, upload()).url != first


@pytest.mark.parametrize(("page", "fields"), [("delete", {"post": "yes"}), ("change", {})], ids=["deleted", "shut out"])
def test_training_outlives_the_admin_who_started_it(admin, person, corpus, finish, page, fields):
    deputy = person("deputy", is_staff=True)
    order(deputy, corpus)
    admin.post(f"/admin/auth/user/{deputy.user.pk}/{page}/", fields)
    assert not User.objects.filter(username="deputy", is_active=True).exists()
    assert finish(Job.objects.get()).state == "succeeded"


def test_only_admins_see_the_sites_work(admin, person, corpus):
    order(admin, corpus)
    job = Job.objects.get()
    for outsider in (person(), person("ada")):
        assert outsider.get(f"/jobs/{job.id}/status").status_code == 404
        outsider.post(f"/jobs/{job.id}/cancel/")
    assert admin.status(job)["state"] == "queued"


def test_tidying_drops_only_the_corpora_of_jobs_that_have_ended(admin, corpus, village):
    order(admin, corpus)
    tidying.send(None)
    assert StoredFile.objects.count() == 2
    Job.objects.update(state="failed")
    tidying.send(None)
    assert list(StoredFile.objects.all()) == [village.file]
