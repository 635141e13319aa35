import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import stego
from stego import training
from stegoweb.catalog import registry
from stegoweb.catalog.models import LanguageModel, Pool
from tests.site.panel.corpora import prose


@pytest.fixture
def admin(person):
    return person("root", is_staff=True)


@pytest.fixture
def corpus():
    return SimpleUploadedFile("village.txt", prose().encode())


@pytest.fixture(scope="session")
def model_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    (folder / "village.txt").write_text(prose())
    training.train(training.read_corpus([folder]), folder / "village.safetensors", method="stbs")
    return folder / "village.safetensors"


@pytest.fixture
def village(transactional_db, model_file):
    """A model that an admin has added."""
    return registry.add(path=model_file, name="village", source="imported")


@pytest.fixture
def pool(transactional_db):
    return Pool.objects.create(model=LanguageModel.objects.get(name="gutenberg"), name="Mine")


@pytest.fixture
def bundle(transactional_db, model_file):
    """Call it to have the library list one more bundled STBS model, as a new release would."""
    listed, load = stego.list_models(), stego.load_model
    monkeypatch = pytest.MonkeyPatch()

    def add(name, *, first):
        info = stego.ModelInfo(name, "stbs", True, model_file.stat().st_size, "New in this release")
        monkeypatch.setattr(stego, "list_models", lambda: [info, *listed] if first else [*listed, info])
        monkeypatch.setattr(stego, "load_model", lambda model: load(model_file if model == name else model))

    yield add
    monkeypatch.undo()  # Before the database is emptied, which lists the built-in models again.
