"""Hiding and revealing with STBS. What every method must do is tested in the other files."""

import random
import re
import textwrap
from collections import Counter

import pytest

import stego
from stego import limits
from stego.methods.stbs.markov import LONGEST_MINIMUM, REST
from stego.methods.stbs.wording import split
from stego.writing.composing import MOST_OPENINGS
from tests.library.support import MESSAGE, PASSPHRASE, cause, cheap_keys  # noqa: F401

pytestmark = pytest.mark.usefixtures("cheap_keys")
both_modes = pytest.mark.parametrize("optimal", [False, True], ids=["default", "optimal"])
MODEL = "everyday-stbs"
ESSAY = "Our quarterly figures are attached. Kindly confirm receipt before Tuesday's meeting in Leeds. "


def hide(secret=MESSAGE, **options):
    return stego.hide(secret, PASSPHRASE, **{"model": MODEL, "candidates": 4} | options)


def reveal(text, serial=None, passphrase=PASSPHRASE):
    return stego.reveal(text, passphrase, serial=serial, model=MODEL)


def refusal(text, serial=None, passphrase=PASSPHRASE):
    with pytest.raises(stego.RevealError) as caught:
        reveal(text, serial, passphrase)
    return caught.value


@both_modes
@pytest.mark.parametrize("bits", [None, 1, 2, 3, 4])
def test_every_coder_reveals_with_or_without_a_name_before_it(optimal, bits):
    for _ in range(3):
        hidden = hide(bits=bits, optimal=optimal, candidates=2)
        assert reveal(hidden.text, hidden.serial) == MESSAGE
        assert reveal("Ann - " + hidden.text, hidden.serial) == MESSAGE


@both_modes
@pytest.mark.parametrize(
    "opening",
    [
        "Well",
        "Hi Zebedee,",
        'We saw "Alien" (twice) in 1999.',
        "Dear Mr.",
        'I said "no"',
        "So *good*",
        "... and so",
        "so it is " * 9 + "so it is.",
    ],
)
def test_an_opening_is_kept(optimal, opening):
    hidden = hide(opening=opening, optimal=optimal)
    assert hidden.text.lower().startswith(opening.lower())
    assert hidden.start is None
    assert reveal(hidden.text, hidden.serial) == MESSAGE


@pytest.mark.parametrize(
    ("opening", "code"), [("Dear Zebedeeq", "invalid_input"), ("...", "invalid_input"), ("so " * 31, "over_limit")]
)
def test_an_unusable_opening_is_refused(opening, code):
    with pytest.raises(stego.InputError) as caught:
        hide(opening=opening)
    assert cause(caught.value) == (code, "opening")


def test_start_words_are_drawn_by_priority():
    pool = {"Still": 1.0, "Perhaps": 0.001, "Sadly": 0.0}
    covers = [hide("x", pool=pool, candidates=1) for _ in range(40)]
    starts = Counter(hidden.start for hidden in covers)
    assert all(hidden.text.startswith(hidden.start) for hidden in covers)
    assert starts["Still"] >= 37
    assert not starts["Sadly"]


def test_the_likeliest_finished_diagram_wins():
    updates = []
    hidden = hide(candidates=None, progress=updates.append)
    finished = [candidate for candidate in hidden.candidates if candidate.shortlisted]
    assert 1 < len(hidden.candidates) <= 60
    assert hidden.perplexity == min(candidate.perplexity for candidate in finished)
    assert any(update.texts for update in updates if update.stage == "Writing candidates")


def test_the_last_of_the_most_candidates_reveals_as_well_as_the_winner(monkeypatch):
    monkeypatch.setattr("stego.writing.choosing.winner", lambda candidates: len(candidates) - 1)
    hidden = hide(candidates=limits.CANDIDATES, bits=4, opening="so it is " * 10)
    assert reveal(hidden.text, hidden.serial) == MESSAGE


@pytest.mark.parametrize("model", [MODEL, "reviews"])
def test_covers_read_as_typed_prose(model):
    for _ in range(50):
        text = hide("x" * 20, model=model, candidates=1).text
        assert re.fullmatch(r"[A-Z][\w ,.;:!?']+[.!?]", text)
        assert not re.search(r"""\s[,.;:!?']|[,.;:!?]{2}|\s\s|""|\. [a-z]|(?<![\w'-])i\b(?!-)""", text)


def test_an_optimal_text_depends_on_its_start_words_alone():
    model = stego.load_model(MODEL)
    first, second = (hide(secret, optimal=True, pool={"The": 1}) for secret in ("one secret", "another"))
    state = model.chain.after(model.chain.branch(REST, model.wording.ids["the"]))
    symbols = model.chain.diagram.symbols[model.chain.best_way(state, LONGEST_MINIMUM)]
    best = ["the", *(model.wording.words[symbol] for symbol in symbols)]
    assert split(first.sentences[0]) == split(second.sentences[0]) == best


def test_only_an_optimal_serial_grows_with_the_secret():
    secret = random.Random(0).randbytes(500)
    assert re.fullmatch(r"[0-9A-HJKMNP-TV-Z]{4}(-[0-9A-HJKMNP-TV-Z]{4}){3}", hide(secret).serial)
    assert len(hide(secret, optimal=True).serial.replace("-", "")) > 8 * 500 / 5


@both_modes
@pytest.mark.parametrize(
    "retype",
    [
        str.lower,
        lambda serial: serial.replace("-", ""),
        lambda serial: serial.replace("-", " \n "),
        lambda serial: serial.replace("-", "–").replace("0", "o").replace("1", "l"),
        lambda serial: f"Serial number: {serial}.",
    ],
)
def test_how_a_serial_is_typed_does_not_matter(optimal, retype):
    hidden = hide(optimal=optimal)
    assert reveal(hidden.text, retype(hidden.serial)) == MESSAGE


@both_modes
@pytest.mark.parametrize("layout", ["{t} {s}", "{s} {t}", "Serial: {s}\n\n{t}", "{t}\n\nhere {s} -- \nJohn"])
@pytest.mark.parametrize("separator", ["-", " ", ""])
def test_a_serial_is_found_beside_its_text(optimal, layout, separator):
    hidden = next(hidden for hidden in iter(lambda: hide(optimal=optimal), None) if re.search(r"\d", hidden.serial))
    paste = layout.format(t=hidden.text, s=hidden.serial.replace("-", separator))
    assert reveal(paste) == MESSAGE
    if separator:
        assert reveal(textwrap.indent(textwrap.fill(paste, 30), "> ")) == MESSAGE


def test_a_serial_may_be_broken_within_a_group():
    hidden = hide(optimal=True)
    assert reveal(f"{hidden.text} {hidden.serial[:2]}\n{hidden.serial[2:28]}\n{hidden.serial[28:]}") == MESSAGE


def test_a_long_serial_may_stand_before_its_text():
    secret = random.Random(0).randbytes(3000)
    hidden = hide(secret, optimal=True)
    assert reveal(f"{hidden.serial} {hidden.text}") == secret


def test_the_serial_picks_one_of_several_covers():
    covers = [hide(f"secret {number}") for number in range(3)]
    thread = "\n\n".join(f"{hidden.text}\n{hidden.serial}" for hidden in covers)
    for paste in (thread, " ".join(hidden.text for hidden in covers)):
        assert [reveal(paste, hidden.serial) for hidden in covers] == ["secret 0", "secret 1", "secret 2"]
    assert reveal(" ".join([covers[0].serial, "or", covers[1].serial, "\n\n", covers[1].text])) == "secret 1"


def test_a_cover_is_found_far_into_a_long_paste():
    hidden = hide()
    assert reveal((ESSAY + "\n\n") * 2000 + ESSAY * 50 + hidden.text.lower(), hidden.serial) == MESSAGE


def test_each_character_of_a_serial_counts():
    hidden = hide()
    for at, sign in enumerate(hidden.serial):
        if sign != "-":
            error = refusal(hidden.text, hidden.serial[:at] + "AB"[sign == "A"] + hidden.serial[at + 1 :])
            assert error.code in ("wrong_key", "text_changed", "part_missing")


def test_a_serial_shows_nothing_without_the_passphrase():
    """Not even its last character, which in clear would say the same of every default cover."""
    serials = [hide("x", candidates=1).serial.replace("-", "") for _ in range(200)]
    assert min(len(set(column)) for column in zip(*serials, strict=True)) > 24


@both_modes
def test_each_failure_says_what_to_try(optimal):
    hidden, other = hide(MESSAGE * 2, optimal=optimal), hide(MESSAGE * 2, optimal=optimal)
    assert isinstance(refusal(hidden.text), stego.SerialNeededError)
    for typed in (hidden.serial[:-1], "U" + hidden.serial[1:]):
        assert cause(refusal(hidden.text, typed)) == ("serial_malformed", "serial")
    assert refusal(hidden.text, other.serial).code in ("wrong_key", "text_changed", "part_missing")
    assert refusal(hidden.text + "\n\nThe best,\nJohn", hidden.serial, "wrong").field == "passphrase"
    assert isinstance(refusal(ESSAY * 3, hidden.serial), stego.NotACoverError)

    head, *tail = re.split(r"(?<=[a-z]) (?=[a-z])", hidden.text[200:], maxsplit=1)
    assert refusal(hidden.text[:200] + head, hidden.serial).code == "text_cut"
    assert "zzyzx" in refusal(f"{hidden.text[:200]}{head} zzyzx {tail[0]}", hidden.serial).near


@both_modes
def test_options_that_would_overflow_a_reveal_are_refused(optimal, monkeypatch):
    monkeypatch.setattr(limits, "COVER_BYTES", limits.COVER_BYTES // 32)  # with a secret as much smaller, to be quick
    with pytest.raises(stego.LimitError) as caught:
        hide(random.Random(0).randbytes(limits.SECRET_BYTES // 32), bits=1, optimal=optimal, candidates=1)
    assert caught.value.field == "secret"


def test_candidates_with_one_opening_differ():
    hidden = hide(opening="I have never seen a", candidates=60)
    # The first sentence carries nothing, so candidates that differ only there have one perplexity.
    assert len({candidate.perplexity for candidate in hidden.candidates}) >= 60 // MOST_OPENINGS
    assert split(hidden.text)[:5] == ["i", "have", "never", "seen", "a"]
