"""Each refusal gives the likeliest cause, on the field that it concerns."""

import random

import pytest

import stego
from stego import limits
from stego.formats import argon2id
from stego.store import registry
from tests.format_1.covers import HERE, VECTORS
from tests.library import transit
from tests.library.support import (  # noqa: F401
    BUNDLED,
    MESSAGE,
    MODES,
    PASSPHRASE,
    THOROUGH,
    cause,
    cheap_keys,
    edited,
    refusal,
)

pytestmark = pytest.mark.usefixtures("cheap_keys")
LETTER = (
    f"{transit.WRITTEN} We hope to come up again in spring, if the car holds out. Tell Peter I still have his drill."
)
CHAT = "hey, are you around later? thinking of getting food at that new place\nI'll be done by six. Let me know!"


@pytest.mark.parametrize(
    ("changes", "code", "field"),
    [
        ({"secret": ""}, "empty", "secret"),
        ({"secret": 7}, "invalid_input", "secret"),
        ({"secret": "é" * 16385}, "over_limit", "secret"),
        ({"secret": "x" * 1001, "method": "llm"}, "over_limit", "secret"),
        ({"secret": stego.NamedFile(b"x", "../x")}, "invalid_input", "secret"),
        ({"passphrase": " \n"}, "empty", "passphrase"),
        ({"opening": "🙂 ..."}, "invalid_input", "opening"),
        ({"opening": "so " * 31}, "over_limit", "opening"),
        ({"progress": True}, "invalid_input", "progress"),
        ({"bits": 4}, "over_limit", "bits"),
        ({"candidates": 0}, "over_limit", "candidates"),
        ({"part_length": limits.SHORTEST_PART - 1}, "over_limit", "part_length"),
        ({"reply_to": "x" * (limits.REPLY_CHARACTERS + 1)}, "over_limit", "reply_to"),
        ({"method": "rot13"}, "invalid_input", "method"),
        ({"topic": "gardens"}, "invalid_input", "topic"),
        ({"optimal": True}, "invalid_input", "optimal"),
        ({"model": "nowhere.safetensors"}, "invalid_model", "model"),
        ({"model": "gutenberg", "method": "stbs"}, "invalid_input", "model"),
        ({"pool": {}}, "invalid_input", "pool"),
        ({"device": "cuda:63"}, "invalid_device", "device"),
    ],
)
def test_a_bad_hide_names_its_fault(changes, code, field):
    assert cause(refusal(stego.hide, **{"secret": "x", "passphrase": PASSPHRASE} | changes)) == (code, field)


@pytest.mark.parametrize("method", stego.list_methods(), ids=lambda method: method.name)
def test_candidates_times_size_is_bounded_before_anything_is_written(method):
    seen, secret = [], random.Random(0).randbytes(method.secret_limit)
    error = refusal(stego.hide, secret, PASSPHRASE, method=method.name, candidates=200, progress=seen.append)
    assert cause(error) == ("over_limit", "candidates")
    assert "Writing candidates" not in {progress.stage for progress in seen}


def refusal_of(text, passphrase=PASSPHRASE):
    return refusal(stego.reveal, text, passphrase, model=BUNDLED)


@pytest.fixture
def words():
    return stego.hide(MESSAGE * 2, PASSPHRASE, candidates=4).text.split()


def within_a_sentence(words):
    return next(at for at in range(len(words) // 2, len(words)) if words[at].isalpha())


def test_a_wrong_passphrase(words):
    error = refusal_of(f"Hi Bob,\n\n{' '.join(words)}\n\nRegards, Zed", "wrong")
    assert cause(error) == ("wrong_key", "passphrase") and "smollm2" not in str(error)


def test_a_cut_text(words):
    assert cause(refusal_of(" ".join(words[: within_a_sentence(words) + 1]))) == ("text_cut", "text")


def test_a_changed_word_is_pointed_at(words):
    at = within_a_sentence(words)
    error = refusal_of(" ".join([*words[:at], "zzyzx", *words[at + 1 :]]))
    assert cause(error) == ("text_changed", "text")
    assert "zzyzx" in error.near and "zzyzx" not in str(error)


@pytest.mark.parametrize(
    "text", ["Hello.", "?!", "你好，世界", "Invoice 4471 is overdue, please pay it by 3 May or call us.", LETTER, CHAT]
)
def test_an_ordinary_text_is_not_blamed_on_the_passphrase(text):
    error = refusal_of(text)
    assert isinstance(error, stego.NotACoverError) and error.field == "text" and "smollm2" not in str(error)


@pytest.mark.parametrize("name", [*BUNDLED, "french-clls.safetensors"])
def test_a_cover_from_a_model_that_the_receiver_lacks_is_not_blamed_on_the_passphrase(name):
    others = [other for other in BUNDLED if other != name]
    errors = []
    for _ in range(4):
        hidden = stego.hide(MESSAGE, PASSPHRASE, model=name if name in BUNDLED else HERE / name, candidates=4)
        errors.append(refusal(stego.reveal, hidden.text, PASSPHRASE, serial=hidden.serial, model=others))
    if name == "everyday":  # now and then `gutenberg` could have written all of such a text, or all but a word
        assert sum(error.field == "text" for error in errors) >= 3
    else:
        assert {cause(error) for error in errors} == {("not_a_cover", "text")}


def test_a_lacking_model_is_named_only_where_the_receiver_points_to_its_method(monkeypatch, tmp_path):
    monkeypatch.setenv("STEGO_HOME", str(tmp_path))
    text = next(vector["text"] for vector in VECTORS if vector["name"] == "llm, default")
    assert cause(refusal(stego.reveal, text, PASSPHRASE)) == ("not_a_cover", "text")
    error = refusal(stego.reveal, text, PASSPHRASE, method="llm")
    assert cause(error) == ("model_missing", "model") and "smollm2-135m" in str(error)


@pytest.mark.parametrize("serial", ["XFYE-Y86M-5W3A-G8", "UFYE-Y86M-5W3A-G81C", "?"])
def test_a_malformed_serial_is_refused_before_any_model_loads(monkeypatch, serial):
    monkeypatch.setattr(registry, "load_model", lambda model: pytest.fail(f"{model} was loaded"))
    for call in (stego.reveal, stego.check_reveal):
        assert cause(refusal(call, LETTER, PASSPHRASE, serial=serial)) == ("serial_malformed", "serial")


def test_a_secret_in_the_wrong_box_is_not_quoted():
    error = refusal_of("The PIN is 4471, as we agreed on the phone this morning before you left home.")
    assert "4471" not in f"{error} {error.near}"


def test_a_paste_past_the_limit():
    assert cause(refusal_of("a " * limits.PASTE_BYTES)) == ("over_limit", "text")


def test_a_long_text_costs_a_bounded_number_of_keys(monkeypatch):
    covers = "\n\n".join(stego.hide("x", PASSPHRASE, candidates=1).text for _ in range(30))
    salts, stretch = [], argon2id.stretch
    monkeypatch.setattr(argon2id, "stretch", lambda *arguments: salts.append(arguments[1]) or stretch(*arguments))
    refusal_of(covers + " It was a very fine day, and they all went down to the sea together." * 2000, "another key")
    assert 0 < len(salts) <= 25  # five seconds' worth


def test_no_edit_cut_or_wrong_key_gives_a_wrong_secret():
    chance, refused = random.Random(3), 0
    covers = 500 if THOROUGH else 7
    for number in range(covers):
        secret, mode = chance.choice(("North gate, 9pm.", chance.randbytes(12))), [*MODES.values()][number % len(MODES)]
        hidden = stego.hide(secret, PASSPHRASE, candidates=1, **mode)
        model = registry.with_id(hidden.model)
        for trial in range(20 if THOROUGH else 4):
            text, passphrase = (edited(hidden.text, chance), PASSPHRASE) if trial % 5 else (hidden.text, f"no {trial}")
            try:
                assert stego.reveal(text, passphrase, serial=hidden.serial, model=model) == secret
                assert passphrase == PASSPHRASE
            except stego.StegoError:
                refused += 1
    assert refused > 2 * covers
