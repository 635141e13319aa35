import random

import pytest

import stego
from stego import envelope, limits
from tests.library import transit
from tests.library.support import MESSAGE, MODES, PASSPHRASE, THOROUGH, cheap_keys  # noqa: F401

pytestmark = pytest.mark.usefixtures("cheap_keys")
BUNDLED = ["gutenberg", "reviews"]


@pytest.mark.parametrize(
    ("changes", "field", "says"),
    [
        ({"secret": ""}, "secret", "empty"),
        ({"secret": 7}, "secret", "text or bytes"),
        ({"secret": "é" * 16385}, "secret", "32 KiB"),
        ({"secret": "x" * 1001, "method": "llm"}, "secret", "CLLS"),
        ({"passphrase": " \n"}, "passphrase", "empty"),
        ({"opening": "At 9 we 🙂"}, "opening", "cannot spell '9', '🙂'"),
        ({"opening": '"Well'}, "opening", "Begin with a word"),
        ({"opening": "well -"}, "opening", "End with a whole word"),
        ({"opening": 'She said "no'}, "opening", "Close every"),
        ({"progress": True}, "progress", "function"),
        ({"opening": "so " * 31}, "opening", "30 words"),
        ({"bits": 4}, "bits", "1 to 3"),
        ({"candidates": 0}, "candidates", "1 to 200"),
        ({"method": "rot13"}, "method", "clls, stbs, llm"),
        ({"topic": "gardens"}, "topic", "no option"),
        ({"optimal": True}, "optimal", "no option"),
        ({"model": "nowhere.safetensors"}, "model", "no model file"),
        ({"model": "gutenberg", "method": "stbs"}, "model", "clls method"),
        ({"pool": {}}, "pool", "no start string"),
        ({"device": "cuda:63"}, "device", "CPU"),
    ],
)
def test_a_bad_hide_names_its_fault(changes, field, says):
    with pytest.raises(stego.StegoError, match=says) as refusal:
        stego.hide(**{"secret": "x", "passphrase": "y"} | changes)
    assert refusal.value.field == field


def refusal_of(text, passphrase=PASSPHRASE):
    with pytest.raises(stego.StegoError) as refusal:
        stego.reveal(text, passphrase, model=BUNDLED)
    return refusal.value


@pytest.fixture
def words():
    return stego.hide(MESSAGE * 2, PASSPHRASE).text.split()


def test_a_wrong_passphrase(words):
    error = refusal_of(f"Hi Bob,\n\n{' '.join(words)}\n\nRegards, Zed", "wrong")
    assert error.field == "passphrase" and "mid-sentence" not in str(error)


def test_a_cut_text(words):
    cut = next(at for at in range(30, 60) if words[at].isalpha())
    assert "stops in mid-sentence" in str(refusal_of(" ".join(words[: cut + 1])))


def test_a_changed_word_is_pointed_at(words):
    cut = next(at for at in range(25, 60) if words[at].isalpha())
    message = str(refusal_of(" ".join([*words[: cut + 1], "smartphone", *words[cut + 1 :]])))
    assert "stops matching the model near" in message and f"{words[cut]} smartphone" in message


@pytest.mark.parametrize(
    "text", ["Hello.", "?!", "你好，世界", "Invoice 4471 is overdue, please pay it by 3 May or call us."]
)
def test_an_ordinary_text(text):
    assert isinstance(refusal_of(text), stego.NotACoverError)


def test_a_secret_in_the_wrong_box_is_not_quoted():
    assert "4471" not in str(
        refusal_of("The PIN is 4471, as we agreed on the phone this morning before you left home.")
    )


def test_a_lacking_model_is_named_unless_the_text_is_plainly_anothers(words, monkeypatch, tmp_path):
    monkeypatch.setenv("STEGO_HOME", str(tmp_path))
    assert "smollm2-135m is not installed" in str(refusal_of(f"{transit.WRITTEN} {transit.WRITTEN}"))
    assert "smollm2" not in str(refusal_of(" ".join(words), "wrong"))


def test_a_paste_past_the_limit():
    assert isinstance(refusal_of("a " * limits.PASTE_BYTES), stego.LimitError)


def test_a_long_ordinary_text_costs_a_bounded_number_of_keys(monkeypatch):
    salts, derive = [], envelope.derive
    monkeypatch.setattr(envelope, "derive", lambda passphrase, salt: salts.append(salt) or derive(passphrase, salt))
    refusal_of("It was a very fine day, and they all went down to the sea together. " * 5000)
    assert 0 < len(salts) <= limits.KEY_DERIVATIONS


def edited(text, chance):
    words, at = text.split(), chance.randrange(len(text))
    place, other = chance.randrange(len(words)), chance.choice(words)
    return chance.choice(
        (
            text[:at],
            text[at:],
            text[:at] + text[at + 1 :],
            text[:at] + chance.choice("etaoin .,\"'") + text[at + 1 :],
            " ".join(words[:place] + words[place + 1 :]),
            " ".join([*words[:place], other, *words[place:]]),
            " ".join([*words[:place], other, *words[place + 1 :]]),
            text[:at] + transit.WRITTEN + text[at:],
        )
    )


def test_no_edit_cut_or_wrong_key_gives_a_wrong_secret():
    chance, refused = random.Random(3), 0
    covers = 500 if THOROUGH else 10
    for _ in range(covers):
        secret = chance.choice((MESSAGE, chance.randbytes(12)))
        hidden = stego.hide(secret, PASSPHRASE, candidates=1, **chance.choice(list(MODES.values())))
        for trial in range(20):
            text, passphrase = (edited(hidden.text, chance), PASSPHRASE) if trial % 5 else (hidden.text, f"no {trial}")
            try:
                assert stego.reveal(text, passphrase, serial=hidden.serial, model=BUNDLED) == secret
                assert passphrase == PASSPHRASE
            except stego.StegoError:
                refused += 1
    assert refused > 10 * covers
