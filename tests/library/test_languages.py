"""Models that are trained on other languages write them as they are spelt."""

import json
import random
import re
import textwrap

import pytest

import stego
from stego import training
from stego.methods.stbs.training import build as markov
from stego.progress import Reporter
from stego.store import registry
from stego.store.file import ModelFile, from_lines
from tests.decoder import format_2, sealing_2
from tests.decoder.model_file import ModelFile as SecondModelFile

SECRET = "Pier 4, noon."
ANA, BEN = stego.Identity(b"a" * 32), stego.Identity(b"b" * 32)
SENDING, RECEIVING = ANA.contact(BEN.card), BEN.contact(ANA.card)

# Stems, their endings, and the shapes of a sentence. The last word is always the same short one.
LANGUAGES = {
    "Hindi": ("लड़क कमर घोड़ बच्च रास्त पैस कपड़ बेट पत्त दरवाज़ कुत्त तोत छात", "ा े ों ो", ["{} है।"]),
    "Tamil": ("வீட்ட நாட்ட காட்ட பாட்ட ஆற்ற சோற்ற கோட்ட ஏட்ட கூட்ட மாட்ட தோட்ட ஓட்ட சீட்ட", "ை ில் ுக்கு ோடு", ["{} இது."]),
    "Armenian": ("քաղաք գյուղ ընկեր արև սեղան տերև դպրոց ծառ գետ քար ձև անձրև հաց", "ը ի ից ով", ["{} է։", "{} չէ՞։"]),
    "Spanish": ("niñ amig pequeñ médic hij abuel herman vecin compañer tí prim maestr dueñ", "o a os as",
                ["{} hoy.", "¿{} hoy?", "¡{} hoy!"]),
    "Turkish": ("kapı ışık balık kadın ılık ırmak ilaç insan iş kız yıl ayı altın", "lar sız ları dan", ["{} var."]),
    "German": ("groß weiß süß heiß schön müd klein alt neu jung grün bloß spät", "e er es en", ["{} die war."]),
    "Persian": ("کتاب درخت گل شهر باغ دست اسب کوه سنگ برگ اتاق چشم دل", "\u200cها \u200cهای ی م",
                ["{}، است.", "{} است؟"]),
}  # fmt: skip
TURKISH_CAPITALS = str.maketrans("iı", "İI")


def vocabulary(language):
    stems, endings, _ = LANGUAGES[language]
    return [stem + ending for stem in stems.split() for ending in endings.split()]


def capitalised(word, language):
    return (word[0].translate(TURKISH_CAPITALS) if language == "Turkish" else word[0]).title() + word[1:]


def corpus(language):
    chance, words, sentences = random.Random(1), vocabulary(language), []
    for _ in range(900):
        body = capitalised(" ".join(chance.choices(words, k=chance.randint(3, 6))), language)
        sentences.append(chance.choice(LANGUAGES[language][2]).format(body))
    return "\n\n".join(" ".join(sentences[at : at + 3]) for at in range(0, len(sentences), 3))


def diagram(text):
    return markov.build(training.Corpus("test", "", (text,)), "test", Reporter())


def check_spelling(sentence, language):
    words = vocabulary(language) + re.findall(r"[^\s{}¿¡.?!।։،؟]+", " ".join(LANGUAGES[language][2]))
    first, *rest = re.findall(r"[^\s¿¡.?!।։،؟,;:]+", sentence)
    assert first in [capitalised(word, language) for word in words] and set(rest) <= set(words), sentence
    if language == "Spanish":
        assert sentence.startswith("¿") == sentence.endswith("?") and sentence.startswith("¡") == sentence.endswith("!")


def check_cover(model, language):
    hidden = stego.hide(SECRET, SENDING, model=model, candidates=4)
    for sentence in hidden.sentences:
        check_spelling(sentence, language)
    pastes = [
        hidden.text,
        hidden.text.upper(),
        textwrap.fill(hidden.text, 60, initial_indent="> ", subsequent_indent="> "),
    ]
    pastes += [hidden.text.translate(TURKISH_CAPITALS).upper()] if language == "Turkish" else []
    for paste in pastes:
        assert stego.reveal(paste, RECEIVING, serial=hidden.serial, model=model) == SECRET
    return hidden


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_diagram_writes_the_language_as_it_is_spelt(language, tmp_path):
    diagram(corpus(language)).write(tmp_path / "model")
    hidden = check_cover(stego.load_model(tmp_path / "model"), language)
    endings = tuple(shape.removeprefix("¿").removeprefix("¡")[2:] for shape in LANGUAGES[language][2])
    assert all(sentence.endswith(endings) for sentence in hidden.sentences)
    key = sealing_2.Contact(BEN.private_bytes, ANA.card)
    assert format_2.reveal(SecondModelFile(tmp_path / "model"), hidden.text, key, hidden.serial) == SECRET


@pytest.mark.parametrize("language", ["Hindi", "Turkish"])
def test_an_lstm_writes_the_language_as_it_is_spelt(language, tmp_path):
    source = training.Corpus("test", "", (corpus(language),))
    model = training.train(source, tmp_path / "model", preset="tiny", epochs=1)
    hidden = check_cover(model, language)
    assert model.knows({"Hindi": "है", "Turkish": "var"}[language]), "a short last word is no abbreviation"
    key = sealing_2.Contact(BEN.private_bytes, ANA.card)
    assert format_2.reveal(SecondModelFile(tmp_path / "model"), hidden.text.upper(), key) == SECRET


def test_a_spanish_opening_decides_how_its_sentence_ends_and_parts_keep_their_length():
    model = registry.from_file(diagram(corpus("Spanish")))
    for opening, stop in {"¿Niños amigos": "?", "¡Niños amigos": "!", "¿Sí? Niños amigos": "."}.items():
        hidden = stego.hide(SECRET, SENDING, model=model, opening=opening, candidates=4, part_length=70)
        assert hidden.sentences[0].startswith(opening) and hidden.sentences[0].endswith(stop)
        assert max(map(len, hidden.parts)) <= 70
        assert stego.reveal("\n".join(hidden.parts), RECEIVING, serial=hidden.serial, model=model) == SECRET


@pytest.mark.parametrize(("language", "own", "typed"), [("Armenian", "։", ":"), ("Hindi", "।", " |")])
def test_a_stop_that_was_typed_in_ascii_counts_as_the_scripts_own(language, own, typed):
    text = corpus(language).replace("չէ՞", "չէ")
    assert diagram(text.replace(own, typed)).id == diagram(text).id


def test_a_model_whose_words_hold_a_dotless_i_still_writes_and_reads():
    file = diagram(corpus("Turkish"))
    words = [word.replace("i", "ı") for word in file.lines("words")]
    lists = {"words": words, "starts": [word for word in words if word.startswith("kapı")], "capitals": []}
    settings = {name: value for name, value in file.settings.items() if name != "orthography"}
    model = registry.from_file(ModelFile(settings, file.tensors | {name: from_lines(lists[name]) for name in lists}))
    hidden = stego.hide(SECRET, SENDING, model=model, candidates=4)
    assert "ı" in hidden.text and stego.reveal(hidden.text, RECEIVING, serial=hidden.serial, model=model) == SECRET


@pytest.mark.parametrize("habits", ['{"marks": {".": "<b>"}}', '{"marks": {".": "؟"}}', '{"marks": []}', "3"])
def test_a_file_cannot_show_marks_that_read_back_as_others(habits):
    file = diagram(corpus("Hindi"))
    with pytest.raises(stego.ModelError, match="orthography"):
        registry.from_file(ModelFile(file.settings | {"orthography": json.loads(habits)}, file.tensors))


@pytest.mark.parametrize(
    "sentence", ["我们明天早上在车站见面。", "我们 明天 早上 见面 。 ", "明日の朝、Tokyo の駅で会いましょう。 "]
)
def test_chinese_and_japanese_are_refused_by_name(sentence, tmp_path):
    (tmp_path / "corpus.txt").write_text(sentence * 500, "utf-8")
    with pytest.raises(stego.CorpusError, match="Chinese or Japanese"):
        training.read_corpus(tmp_path)
