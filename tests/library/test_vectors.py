"""Covers in format 1. Add to tests/vectors.json, and never change what is there."""

import json
from pathlib import Path

import pytest

import stego

VECTORS = json.loads((Path(__file__).parents[1] / "vectors.json").read_text("utf-8"))
IDS = {"gutenberg": "8be413feab40b3dd5205e318aba6f584", "reviews": "36e36b6f802faca76360f0918e6be23c"}


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_vector(vector):
    if vector["model"] not in IDS:
        try:
            stego.install_model(vector["model"])
        except stego.ModelMissingError as error:
            pytest.skip(str(error))
    options = {name: vector.get(name) for name in ("model", "serial", "topic")}
    if "error" in vector:
        with pytest.raises(stego.StegoError, match=vector["says"]) as refusal:
            stego.reveal(vector["text"], vector["passphrase"], **options)
        assert type(refusal.value).__name__ == vector["error"]
    else:
        secret = bytes.fromhex(vector["secret_hex"]) if "secret_hex" in vector else vector["secret"]
        assert stego.reveal(vector["text"], vector["passphrase"], **options) == secret


def test_the_bundled_models_never_change():
    assert {name: stego.load_model(name).id for name in IDS} == IDS
