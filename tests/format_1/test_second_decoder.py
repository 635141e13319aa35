"""The pages on format 1 are enough to decode it."""

import pytest

import stego
from stego.store import pretrained
from tests.decoder import format_1
from tests.decoder.model_file import ModelFile, bundled
from tests.format_1.covers import VECTORS, secret_of

CLLS = [vector for vector in VECTORS if "words" in vector]
STBS = [vector for vector in VECTORS if vector["name"].startswith("stbs") and vector.get("model") == "reviews"]


@pytest.mark.parametrize("vector", CLLS, ids=lambda vector: vector["name"])
def test_clls(vector):
    arguments = (vector[name] for name in ("text", "passphrase", "words", "bits"))
    assert format_1.reveal_clls(bundled("gutenberg"), *arguments) == secret_of(vector)


@pytest.mark.parametrize("vector", STBS, ids=lambda vector: vector["name"])
def test_stbs(vector):
    text = "Some " * ("first word lost" in vector["name"]) + vector["text"]
    assert format_1.reveal_stbs(bundled("reviews"), text, vector["passphrase"], vector["serial"]) == secret_of(vector)


def test_the_llm():
    vector = next(vector for vector in VECTORS if vector["name"] == "llm, opening")
    stego.install_model(vector["model"])
    file = ModelFile(pretrained.path(vector["model"]))
    assert format_1.reveal_llm(file, vector["text"], vector["passphrase"], skipped_words=10) == secret_of(vector)
