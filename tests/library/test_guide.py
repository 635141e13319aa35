"""The guide steers the everyday models' choice of sentences, and nothing else."""

import statistics

import pytest

import stego
from stego.formats.v2 import text
from stego.writing import guide, sampling
from tests.library.support import MESSAGE, PASSPHRASE, cheap_keys  # noqa: F401

GUIDED = ["everyday", "everyday-stbs"]


def test_phrases_run_from_the_start_of_a_sentence_to_its_stop():
    assert [triple for _, _, triple in guide.phrases("Hi, I'm in.")] == [
        b"^ ^ hi", b"^ hi ,", b"hi , i'm", b", i'm in", b"i'm in .",
    ]  # fmt: skip


def test_only_the_everyday_models_have_one():
    names = [*GUIDED, "gutenberg", "reviews"]
    assert [name for name in names if guide.for_model(stego.load_model(name))] == GUIDED


def test_words_in_an_odd_order_count_against_a_sentence():
    demerit = guide.for_model(stego.load_model("everyday")).demerit
    assert demerit("i think the train is late again.", 30) + 5 < demerit("i late train think again the is.", 30)


@pytest.mark.parametrize("name", GUIDED)
def test_covers_have_fewer_rare_phrases_than_plain_samples(name):
    model = stego.load_model(name)
    table = guide.for_model(model)._table

    def rarity(texts):
        sentences = [sentence.spelling for each in texts for sentence in text.sentences(each)]
        found = [phrase for sentence in sentences for phrase in guide.phrases(sentence)]
        return statistics.mean(guide.rarity(table, pair, triple) for _, pair, triple in found)

    count = 12 if name == "everyday" else 60
    covers = [sampling.everyday_cover(model) for _ in range(count)]
    assert rarity(covers) < 0.95 * rarity(sampling.plain_sample(model, len(cover)) for cover in covers)


@pytest.mark.usefixtures("cheap_keys")
def test_a_reveal_does_not_need_it(monkeypatch):
    hidden = stego.hide(MESSAGE, PASSPHRASE)
    monkeypatch.setattr(guide, "_guides", dict)
    assert stego.reveal(hidden.text, PASSPHRASE) == MESSAGE
