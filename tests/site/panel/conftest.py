import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from stego import training
from stegoweb.catalog import registry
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
