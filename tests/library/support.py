"""What the library's tests share."""

import contextlib
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

import stego
from stego.formats import argon2id
from stego.randomness import rng

PASSPHRASE = "correct horse"
MESSAGE = "Meet me at the north gate at 9pm on Friday. Bring the documents and tell no one."
BUNDLED = ["everyday", "gutenberg", "everyday-stbs", "reviews"]
ROOT = Path(__file__).parents[2]
THOROUGH = bool(os.environ.get("STEGO_THOROUGH"))

# Every method and coder that needs no download.
MODES = {
    "clls": {},
    "clls-bits1": {"bits": 1},
    "clls-bits2": {"bits": 2},
    "clls-bits3": {"bits": 3},
    "stbs": {"method": "stbs"},
    "stbs-bits2": {"method": "stbs", "bits": 2},
    "stbs-optimal": {"method": "stbs", "optimal": True},
}
every_mode = pytest.mark.parametrize("mode", MODES.values(), ids=MODES)


@pytest.fixture
def cheap_keys(monkeypatch):
    """Argon2id at its smallest, for tests that derive thousands of keys."""
    monkeypatch.setattr(argon2id, "MEMORY_KIB", 32)
    monkeypatch.setattr(argon2id, "PASSES", 1)


def command(*arguments, data=b"", passphrase=PASSPHRASE, **environment):
    environment = {**os.environ, **environment} | ({"STEGO_PASSPHRASE": passphrase} if passphrase else {})
    call = [sys.executable, "-m", "stego", *map(str, arguments)]
    return subprocess.run(call, input=data, capture_output=True, env=environment, timeout=600, check=False)


def french_corpus(paragraphs=300):
    """Made-up sentences, enough to train the tiny preset on."""
    chance = random.Random(0)
    parts = (
        "Le boulanger|Ma sœur|Un élève|La comédienne|Notre voisin|Cette étrangère|Le maître d'école|Hélène",
        "préfère|déteste|répare|achète|regarde|protège|découvre|oublie|dessine|prépare",
        "un gâteau|la fenêtre|le château|des crêpes|une île|son vélo|la forêt|le marché|un garçon|les clés",
        "près de la rivière|après le dîner|pendant l'été|à côté du théâtre|très tôt|déjà|sans hésiter|à Noël",
    )

    def sentence():
        return " ".join(chance.choice(part.split("|")) for part in parts) + chance.choice("...!?")

    return "\n\n".join(" ".join(sentence() for _ in range(4)) for _ in range(paragraphs))


def refusal(call, *arguments, **keywords):
    """The error that the call ends in."""
    with pytest.raises(stego.StegoError) as caught:
        call(*arguments, **keywords)
    return caught.value


def cause(error):
    """What a program goes by. The wording is free to change."""
    return error.code, error.field


def edited(text, chance):
    """With one slip: cut, or with a character or a word lost, added or changed."""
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
            text[:at] + MESSAGE + text[at:],
        )
    )


@contextlib.contextmanager
def seeded_by(name):
    """The same salts and covers on every run, so that a failure can be repeated."""
    source = random.Random(name)
    with pytest.MonkeyPatch.context() as patch:
        for method in ("random", "getrandbits", "randbytes"):
            patch.setattr(rng, method, getattr(source, method))
        yield
