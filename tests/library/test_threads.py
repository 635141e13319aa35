"""A paste that holds several covers."""

import textwrap

import pytest

import stego
from tests.library.support import PASSPHRASE, cause, cheap_keys, refusal  # noqa: F401

pytestmark = pytest.mark.usefixtures("cheap_keys")


def cover(secret, passphrase=PASSPHRASE, **options):
    hidden = stego.hide(secret, passphrase, candidates=4, **options)
    return f"{hidden.text}\n{hidden.serial or ''}"


def quoted(text):
    return "On Monday, Ana wrote:\n" + textwrap.indent(textwrap.fill(text, 70), "> ")


def secrets(text):
    return [(found.secret, found.quoted) for found in stego.reveal_all(text, PASSPHRASE)]


def test_every_secret_is_found_in_the_order_of_the_paste():
    models = ["reviews", "everyday", "gutenberg", "everyday-stbs", "everyday"]
    thread = "\nThanks, will do.\n\n".join(cover(f"Secret {n}.", model=model) for n, model in enumerate(models))
    found = stego.reveal_all(thread, PASSPHRASE)
    assert [each.secret for each in found] == [f"Secret {n}." for n in range(5)]
    assert [each.model for each in found] == [stego.load_model(model).id for model in models]
    assert all(each.cover in thread for each in found) and found.unopened is None


@pytest.mark.parametrize("options", [{}, {"opening": "Hi Ana, change of plan:"}, {"reply_to": "Still on?"}], ids=str)
def test_a_reply_above_a_quoted_older_cover_gives_the_new_secret(options):
    thread = f"{cover('Gate two.', **options)}\n{quoted(cover('Gate one.'))}"
    assert secrets(thread) == [("Gate two.", False), ("Gate one.", True)]
    assert stego.reveal(thread, PASSPHRASE) == "Gate two."


def test_a_quoted_cover_alone_still_opens():
    assert stego.reveal(f"Got it.\n\n{quoted(cover('Gate one.'))}", PASSPHRASE) == "Gate one."


@pytest.mark.parametrize("shape", [str, quoted])
def test_reveal_does_not_choose_between_two_secrets(shape):
    error = refusal(stego.reveal, f"{shape(cover('Gate one.'))}\n\n{shape(cover('Gate two.'))}", PASSPHRASE)
    assert isinstance(error, stego.SeveralSecretsError) and "reveal_all" in str(error)


def test_a_cover_and_its_quotation_are_one_secret():
    text = cover("Gate one.")
    assert secrets(f"{quoted(text)}\n\n{text}") == [("Gate one.", False)]


def test_a_cover_that_did_not_open_is_mentioned():
    thread = f"{cover('Gate two, and bring the van. ' * 2, 'another phrase')}\n{quoted(cover('Gate one.'))}"
    found = stego.reveal_all(thread, PASSPHRASE)
    assert [each.secret for each in found] == ["Gate one."]
    assert cause(found.unopened) == ("wrong_key", "passphrase")


@pytest.mark.parametrize("with_names", [True, False], ids=["names", "no names"])
def test_every_reply_in_a_long_conversation_is_found(with_names):
    lines, last = [], None
    for number in range(8):
        last = stego.hide(f"Secret number {number}.", PASSPHRASE, candidates=2, reply_to=last).text
        lines.append(f"[02/01/2027, 18:0{number}:00] {('Ana', 'Ben')[number % 3 % 2]}: " * with_names + last)
    found = stego.reveal_all("\n".join(lines), PASSPHRASE)
    assert [each.secret for each in found] == [f"Secret number {number}." for number in range(8)]
    assert found.unopened is None
