"""What needs the `train` extra says how to get it. .ci/try-installs tries a real install without it."""

import sys

import pytest

import stego
from stego import cli, extras, training
from tests.library.support import PASSPHRASE

ADVICE = 'pip install "stegoweb[train]"'
CORPUS = training.Corpus("letters", "", ("Dear Ann, all is well.",))


@pytest.fixture(autouse=True)
def light(monkeypatch):
    for module in extras.PACKAGES:
        monkeypatch.setitem(sys.modules, module, None)


@pytest.mark.parametrize(("method", "needs_torch"), [("clls", True), ("stbs", False)])
def test_training_names_what_it_lacks(tmp_path, method, needs_torch):
    with pytest.raises(stego.StegoError, match="scikit-learn, NLTK") as refusal:
        training.train(CORPUS, tmp_path / "model", method=method)
    assert ADVICE in str(refusal.value) and ("PyTorch" in str(refusal.value)) == needs_torch


def test_corpora_need_nltk():
    assert training.installed_corpora() == []
    with pytest.raises(stego.StegoError, match="NLTK"):
        training.read_corpus("nltk:gutenberg")
    with pytest.raises(stego.StegoError, match="NLTK"):
        CORPUS.split()


def test_the_command_says_what_a_gpu_needs(capsys, monkeypatch):
    monkeypatch.setenv("STEGO_PASSPHRASE", PASSPHRASE)
    assert cli.main(["hide", __file__, "--device", "cuda"]) == cli.REFUSED
    assert ADVICE in capsys.readouterr().err
