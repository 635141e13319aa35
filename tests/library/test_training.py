import json

import pytest

import stego
from stego import training
from stego.corpus.prose import plain_words
from stego.training import detection
from tests.library.support import MESSAGE, PASSPHRASE, command, french_corpus


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus")
    text = french_corpus()
    half = text.index("\n\n", len(text) // 2)
    (path / "un.txt").write_text(text[:half].replace("\n", "\r\n") + " Quel fucking bordel.", "utf-16")
    (path / "deux.txt").write_text(text[half:], "cp1252")
    return path


@pytest.fixture(scope="module")
def trained(folder):
    seen = []
    model = training.train(
        training.read_corpus(folder), folder / "tiny.safetensors", preset="tiny", progress=seen.append
    )
    return model, seen


def test_the_tiny_preset_learns_and_keeps_its_best_epoch(trained):
    model, seen = trained
    epochs = [progress for progress in seen if progress.loss is not None]
    assert len(epochs) == training.PRESETS["tiny"].epochs and all(progress.texts for progress in epochs)
    assert model.about["float_held_out_bits"] == pytest.approx(min(progress.loss for progress in epochs), abs=1e-4)
    assert model.about["held_out_bits"] == pytest.approx(model.about["float_held_out_bits"], abs=0.02)
    assert model.about["held_out_bits"] < 2  # an even guess among its letters costs over 5


def test_a_trained_model_hides_with_accents_and_only_it_reveals(trained):
    model, _ = trained
    assert {"sœur", "noël", "l'été"} <= set(model.words) and "fucking" not in model.words
    text = stego.hide(MESSAGE, PASSPHRASE, model=model, opening="Hélène préfère").text
    assert stego.reveal(text.upper(), PASSPHRASE, model=["gutenberg", model]) == MESSAGE
    with pytest.raises(stego.RevealError):
        stego.reveal(text, PASSPHRASE, model="gutenberg")


def test_start_strings_come_from_the_corpus(trained, folder):
    starts = training.start_strings(training.read_corpus(folder), trained[0], 20)
    assert len(set(starts)) == 20 and all(start in french_corpus() for start in starts)


def test_the_command_trains(folder, tmp_path):
    result = command("train", folder / "deux.txt", "--preset", "tiny", "--epochs", 1, "-o", tmp_path / "m", "--json")
    assert json.loads(result.stdout)["id"] == stego.load_model(tmp_path / "m").id
    assert b"bits per held-out character" in result.stderr


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"", "empty"),
        (b"\x89PNG\0\0", "not plain text"),
        (b"Too short. Really.", "only"),
        (b"Go on now please. " * 900, "different words"),
    ],
)
def test_a_useless_corpus_is_refused(tmp_path, content, says):
    (tmp_path / "corpus.txt").write_bytes(content)
    with pytest.raises(stego.CorpusError, match=says):
        training.train(training.read_corpus(tmp_path), tmp_path / "m", preset="tiny")
    assert not (tmp_path / "m").exists()


def test_prose_keeps_one_mark_between_words_and_closes_quotes():
    sentences = ["\"Well--it's _so_ (odd)...", "In 1851 too.", 'Is it?!" said he, "or to-day:']
    assert " ".join(plain_words(sentences)) == '" Well , it\'s so , odd . Is it ? " said he , " or to-day . "'


def test_the_detector_tells_unlike_texts_apart_and_not_like_ones():
    texts = french_corpus().split("\n\n")
    assert detection.accuracy(texts[:150], [text.replace("è", "e") for text in texts[150:]]) > 0.9
    assert detection.accuracy(texts[:150], texts[150:]) < 0.6


@pytest.mark.parametrize("name", ["everyday", "gutenberg"])
def test_a_bundled_model_meets_its_figures(name):
    about = stego.load_model(name).about
    assert about["held_out_bits"] <= min(1.75, about["float_held_out_bits"] + 0.02)
