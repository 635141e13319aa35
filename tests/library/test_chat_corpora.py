"""A chat's export as a corpus."""

import itertools

import pytest

import stego
from stego import training
from stego.training import chats
from tests.library.chats import LAYOUTS, telegram_json, whatsapp_android, whatsapp_ios
from tests.library.support import command, french_corpus

WORDS = [" ".join(words) for words in itertools.product(("tea", "jam", "rice", "soup", "figs", "cake"), repeat=2)]
ANAS = [f"I'll bring {words} tonight" for words in WORDS]
TALK = [each for ana in ANAS for each in (("Ana Díaz", ana), ("Ben", f"Zebras hum, {ana[11:]}!"))]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "Chat with Ben.txt").write_text(text, encoding)
        return tmp_path / "Chat with Ben.txt"

    return save


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_one_speakers_messages_and_nothing_else(layout, saved):
    path = saved(layout(TALK))
    with pytest.raises(stego.SpeakerNeededError, match=r"Ana Díaz \(36\), Ben \(3[67]\)") as refusal:
        training.read_corpus(path)
    assert list(refusal.value.speakers) == ["Ana Díaz", "Ben"]
    corpus = training.read_corpus(path, "Ana Díaz")
    assert corpus.paragraphs == [[f"{message}."] for message in ANAS] and "Ben" not in corpus.name


@pytest.mark.parametrize("layout", [whatsapp_ios, telegram_json])
def test_an_export_that_is_too_long_for_one_paste(layout, saved, monkeypatch):
    monkeypatch.setattr(chats, "PART_CHARACTERS", 1_500)
    assert training.read_corpus(saved(layout(TALK)), "Ana Díaz").paragraphs == [[f"{each}."] for each in ANAS]


def test_a_name_as_people_type_it_and_everyone(saved):
    path = saved(whatsapp_android(TALK).replace("\n", "\r\n"), "utf-16")
    assert len(training.read_corpus(path, " ana di\u0301az").paragraphs) == len(ANAS)
    assert len(training.read_corpus(path, "*").paragraphs) == len(TALK)
    with pytest.raises(stego.SpeakerNeededError, match="Nobody"):
        training.read_corpus(path, "Eve")


def test_notices_in_any_language_and_emoticons_go(saved):
    mine = ["\u200eBild weggelassen", "<Medien ausgeschlossen>", "bis gleich :)", "Gut! <Nachricht bearbeitet>", "👍"]
    path = saved(whatsapp_ios([("Jo", message) for message in mine] * 3))
    assert training.read_corpus(path).paragraphs == [["bis gleich."], ["Gut!"]]


def test_a_play_is_prose_unless_a_speaker_is_named(saved):
    play = "\n".join(f"{name}: {message}" for name, message in TALK)
    assert training.read_corpus(saved(play)).documents == (play,)
    assert len(training.read_corpus(saved(play), "Ben").paragraphs) == len(ANAS)
    with pytest.raises(stego.CorpusError, match="no chat"):
        training.read_corpus(saved(french_corpus()), "Ben")


def test_the_command_lists_the_speakers_and_trains_on_one(saved, tmp_path):
    arguments = ("train", saved(whatsapp_android(TALK)), "--method", "stbs", "-o", tmp_path / "ana")
    refused = command(*arguments)
    assert refused.returncode == 1 and b"Ben (36)" in refused.stderr and b"--speaker" in refused.stderr
    assert command(*arguments, "--speaker", "ana díaz").returncode == 0
    model = stego.load_model(tmp_path / "ana")
    assert model.knows("tonight") and not model.knows("zebras")
