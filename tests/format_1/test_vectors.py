"""Every version opens what format 1's writer made."""

import pytest

import stego
from tests.format_1.covers import HERE, VECTORS, secret_of
from tests.library.support import refusal

IDS = {"gutenberg": "8be413feab40b3dd5205e318aba6f584", "reviews": "36e36b6f802faca76360f0918e6be23c"}


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_vector(vector):
    model = HERE / vector["model_file"] if "model_file" in vector else vector["model"]
    if model == "smollm2-135m":
        stego.install_model(model)
    options = {"model": model, "serial": vector.get("serial"), "topic": vector.get("topic")}
    if "error" in vector:
        error = refusal(stego.reveal, vector["text"], vector["passphrase"], **options)
        assert (type(error).__name__, error.code) == (vector["error"], vector["code"])
    else:
        assert stego.reveal(vector["text"], vector["passphrase"], **options) == secret_of(vector)


def test_the_bundled_models_never_change():
    assert {name: stego.load_model(name).id for name in IDS} == IDS
