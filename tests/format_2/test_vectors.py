"""Every version opens these covers, and so does a second decoder that follows the docs."""

import ast
import json
import random

import pytest

import stego
from stego.formats.v2 import backup, text
from stego.keys import Passphrase
from stego.store import pretrained
from tests.decoder import ROOT, format_2, sealing_2
from tests.decoder import text as second_text
from tests.decoder.model_file import ModelFile, bundled
from tests.format_2.write_vectors import ANA, BEN, LLM, PATH, RECIPES
from tests.library.support import PASSPHRASE, refusal

VECTORS = json.loads(PATH.read_text("utf-8"))
STANDING_ALONE = [vector for vector in VECTORS if not vector.get("pasted")]


def each(vectors):
    return pytest.mark.parametrize("vector", vectors, ids=lambda vector: vector["name"])


def secret_of(vector):
    return bytes.fromhex(vector["secret_hex"]) if "secret_hex" in vector else vector.get("secret")


def test_every_recipe_has_its_vector():
    assert {vector["name"] for vector in VECTORS} == set(RECIPES)


@each(VECTORS)
def test_the_library(vector):
    key = vector.get("passphrase") or stego.Identity(bytes.fromhex(vector["identity"])).contact(vector["card"])
    options = {"model": stego.install_model(LLM) if vector["model"] == LLM else vector["model"]}
    options["serial"] = vector.get("serial")
    if "error" in vector:
        error = refusal(stego.reveal, vector["text"], key, **options)
        assert (type(error).__name__, error.code) == (vector["error"], vector["code"])
    else:
        secret = stego.reveal(vector["text"], key, **options)
        assert (secret, getattr(secret, "name", None)) == (secret_of(vector), vector.get("file_name"))


@each(STANDING_ALONE)
def test_the_second_decoder(vector):
    if "passphrase" in vector:
        key = sealing_2.Passphrase(vector["passphrase"])
    else:
        key = sealing_2.Contact(bytes.fromhex(vector["identity"]), vector["card"])
    if vector["model"] == LLM:
        stego.install_model(LLM)
    file = ModelFile(pretrained.path(LLM)) if vector["model"] == LLM else bundled(vector["model"])
    expected = (vector["file_name"], secret_of(vector)) if "file_name" in vector else secret_of(vector)
    assert format_2.reveal(file, vector["text"], key, vector.get("serial"), vector["bits"]) == expected


def test_the_second_sealer():
    keys = {PASSPHRASE: sealing_2.Passphrase(PASSPHRASE), BEN.contact(ANA.card): sealing_2.Contact(b"a" * 32, BEN.card)}
    for ours, second in keys.items():
        payload = sealing_2.seal(b"Gate two.", second, bytes(range(second.salt_bytes)))
        assert stego.sealed.unseal(payload, ours) == b"Gate two."


def test_the_pages_give_the_check_words_and_open_a_backup():
    assert sealing_2.Contact(ANA.private_bytes, BEN.card).check_words() == BEN.contact(ANA.card).check_words
    contents = backup.Contents(ANA.private_bytes, {"Bén": BEN.card})
    saved = backup.seal(contents, lambda salt: Passphrase(PASSPHRASE).derive(salt)[0].secret)
    assert sealing_2.open_backup(saved, PASSPHRASE) == {"identity": "61" * 32, "contacts": {"Bén": BEN.card}}


def test_the_pages_give_the_sentences_of_any_text():
    pieces = [*"aZ9'’,;:.!?-\"( \n…。؟،՝՞ßﬁé\u0301\u200b\xa0中Я🙂🫠²Ⅷ\u1e9e_", "word ", "long " * 50]
    for seed in range(1000):
        typed = "".join(random.Random(seed).choices(pieces, k=25))
        assert list(second_text.spellings(typed)) == [sentence.spelling for sentence in text.sentences(typed)], seed


def test_the_second_decoder_imports_nothing_of_the_library():
    nodes = [node for path in (ROOT / "tests/decoder").glob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert "numpy" in imported and not [name for name in imported if name.startswith(("stego", "tests.library"))]
