"""One slip in a cover is undone, and the receiver is told."""

import json
import random
from pathlib import Path

import pytest

import stego
from stego.finding import slips
from tests.library.slips import SLIPS
from tests.library.support import MESSAGE, PASSPHRASE, cheap_keys  # noqa: F401

pytestmark = pytest.mark.usefixtures("cheap_keys")
OLD_COVERS = json.loads((Path(__file__).parents[1] / "format_1/cheap_covers.json").read_text("utf-8"))


def misspelt(text, rng):
    """The text with a wrong letter in one long word, and that word before and after."""
    words = text.split(" ")
    at = rng.choice([at for at in range(4, len(words) // 2) if words[at].isalpha() and len(words[at]) > 4])
    right, words[at] = words[at], words[at][:2] + "q" + words[at][3:]
    return " ".join(words), words[at], right


@pytest.mark.parametrize("model", ["everyday", "everyday-stbs"])
def test_most_slips_of_every_kind_are_mended(model):
    rng, hidden = random.Random(1), stego.hide(MESSAGE, PASSPHRASE, model=model, candidates=2)
    lost = []
    for kind, slip in SLIPS.items():
        try:
            assert stego.reveal(slip(hidden.text, rng), PASSPHRASE, serial=hidden.serial, model=model) == MESSAGE
        except stego.RevealError:
            lost.append(kind)
    assert len(lost) <= 2, lost


def test_the_receiver_is_told_what_was_mended():
    hidden = stego.hide(MESSAGE, PASSPHRASE, candidates=2)
    assert stego.reveal_details(hidden.text, PASSPHRASE).mended == ()
    text, wrong, right = misspelt(hidden.text, random.Random(2))
    revealed = stego.reveal_details(text, PASSPHRASE, model="everyday")
    assert revealed.secret == MESSAGE
    assert [(received, read.lower()) for received, read in revealed.mended] == [(wrong, right.lower())]


def test_two_misspelt_words():
    rng, hidden = random.Random(3), stego.hide(MESSAGE, PASSPHRASE, candidates=2)
    text = misspelt(misspelt(hidden.text, rng)[0], rng)[0]
    assert stego.reveal(text, PASSPHRASE, model="everyday") == MESSAGE


@pytest.mark.parametrize("options", [{}, {"method": "stbs"}])
def test_a_misspelt_word_in_format_1(options):
    cover = next(c for c in OLD_COVERS if c["options"] == options and len(c["secret_hex"]) >= 40)
    text, wrong, _ = misspelt(cover["text"], random.Random(4))
    revealed = stego.reveal_details(text, PASSPHRASE, serial=cover["serial"], model=["gutenberg", "reviews"])
    assert revealed.secret.hex() == cover["secret_hex"]
    assert revealed.mended[0][0] == wrong


@pytest.mark.parametrize(
    ("received", "sent"),
    [
        ("I wnet home.", "I went home."),
        ("I went horne.", "I went home."),
        ("l went home.", "I went home."),
        ("I wenthome.", "I went home."),
        ("I went, home.", "I went home."),
        ("ill go home.", "I'll go home."),
        ("went home.", "I went home."),
    ],
)
def test_what_a_sentence_may_have_been(received, sent):
    knows = {"i", "went", "home", "i'll", "go"}.__contains__
    assert sent in [mend.spelling for mend in slips.mends(received, knows)]
