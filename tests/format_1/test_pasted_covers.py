"""Covers in format 1 after their trip, in threads, and damaged."""

import random
import re
import textwrap

import pytest

import stego
from stego.formats.packing import Kind
from stego.formats.v1 import clls, envelope
from stego.formats.v1.text import tokens
from tests.format_1.covers import COVERS
from tests.library import transit
from tests.library.support import BUNDLED, PASSPHRASE, THOROUGH, cause, cheap_keys, edited, refusal  # noqa: F401

pytestmark = pytest.mark.usefixtures("cheap_keys")
CLLS = [cover for cover in COVERS if not cover.options]
STBS = [cover for cover in COVERS if cover.serial]
LONG = {"clls": max(CLLS, key=lambda cover: len(cover.text)), "stbs": next(c for c in STBS if len(c.text) > 1000)}
both_methods = pytest.mark.parametrize("cover", LONG.values(), ids=LONG)


def reveal(text, serial=None, passphrase=PASSPHRASE):
    return stego.reveal(text, passphrase, serial=serial, model=BUNDLED)


@pytest.mark.parametrize("number", range(len(COVERS)))
def test_a_cover_opens_as_it_is_and_after_its_trip(number):
    cover, chance = COVERS[number], random.Random(number)
    assert reveal(cover.text, cover.serial) == cover.secret
    for _ in range(25 if THOROUGH else 1):
        text, changes = transit.travelled(cover.text, chance)
        assert reveal(text, cover.serial) == cover.secret, changes


@pytest.mark.parametrize("change", transit.CHANGES, ids=lambda change: change.__name__)
def test_each_change_alone(change):
    for seed, cover in enumerate((CLLS[0], CLLS[1], STBS[0], STBS[1])):
        assert reveal(change(cover.text, random.Random(seed)), cover.serial) == cover.secret


@both_methods
def test_a_cover_sent_as_several_messages(cover):
    parts = textwrap.wrap(cover.text, 160, break_on_hyphens=False)
    chat = "\n".join(f"[02/01/2027, 10:{10 + number}:07] Ana: {part}" for number, part in enumerate(parts))
    assert reveal(chat, cover.serial) == cover.secret


def test_stbs_survives_the_loss_of_its_first_word():
    for cover in STBS:
        assert reveal("Ann - " + cover.text.split(" ", 1)[1], cover.serial) == cover.secret


def test_a_serial_is_found_beside_its_text():
    for cover in STBS[:4]:
        assert reveal(f"{cover.text}\n\nSerial: {cover.serial}") == cover.secret


def test_a_reply_above_a_quoted_cover_gives_the_new_secret():
    new, old = next(cover for cover in COVERS if "opening" in cover.options), CLLS[0]
    thread = f"{new.text}\n\nOn Monday, Ana wrote:\n{textwrap.indent(textwrap.fill(old.text, 70), '> ')}"
    found = stego.reveal_all(thread, PASSPHRASE, model=BUNDLED)
    assert [(each.secret, each.quoted) for each in found] == [(new.secret, False), (old.secret, True)]
    assert reveal(thread) == new.secret


def test_a_thread_may_mix_formats_and_methods():
    new = stego.hide("In format 2.", PASSPHRASE, candidates=4)
    thread = "\n\n".join((CLLS[0].text, new.text, STBS[0].text, STBS[0].serial, CLLS[1].text))
    secrets = [each.secret for each in stego.reveal_all(thread, PASSPHRASE, model=BUNDLED)]
    assert secrets == [CLLS[0].secret, "In format 2.", STBS[0].secret, CLLS[1].secret]


@both_methods
def test_each_failure_names_its_cause(cover):
    letter = f"Hi Bob,\n\n{cover.text}\n\nRegards, Zed"
    assert cause(refusal(reveal, letter, cover.serial, "wrong")) == ("wrong_key", "passphrase")
    head, tail = re.split(r"(?<=[a-z]) (?=[a-z])", cover.text[200:], maxsplit=1)
    head = cover.text[:200] + head
    assert cause(refusal(reveal, head, cover.serial)) == ("text_cut", "text")
    changed = refusal(reveal, f"{head} zzyzx {tail}", cover.serial)
    assert cause(changed) == ("text_changed", "text") and "zzyzx" in changed.near


def test_without_the_passphrase_at_hand_a_cover_is_only_recognised():
    error = refusal(stego.sealed.find, LONG["clls"].text, stego.sealed.judge(PASSPHRASE), model=BUNDLED)
    assert error.code == "format_1"


def test_no_edit_cut_or_wrong_key_gives_a_wrong_secret():
    chance, refused, trials = random.Random(3), 0, 2000 if THOROUGH else 15
    for trial in range(trials):
        cover = chance.choice([cover for cover in COVERS if len(cover.text) < 400])
        text, passphrase = (edited(cover.text, chance), PASSPHRASE) if trial % 5 else (cover.text, f"no {trial}")
        try:
            assert stego.reveal(text, passphrase, serial=cover.serial, model=["gutenberg", "reviews"]) == cover.secret
            assert passphrase == PASSPHRASE
        except stego.StegoError:
            refused += 1
    assert refused > trials / 3


def test_any_changed_bit_another_key_or_another_model_is_refused():
    cover, model = next(cover for cover in COVERS if not cover.options), stego.load_model("gutenberg")
    passage = clls.CllsPassage(clls.rules(model), lambda count: tokens(cover.text)[:count], id)
    payload = passage.payload(passage.skip(3), 0).read(1000)
    keys, binding = envelope.derive(PASSPHRASE, payload[:8]), f"{model.id} {model.id}".encode()

    def opened(sealed, keys=keys, binding=binding):
        return envelope.unseal(keys, lambda count: sealed[:count], binding)

    sealed = payload[8:][: 2 + len(cover.secret) + 8]
    assert opened(sealed) == (Kind.BYTES_RAW, cover.secret)
    for bit in range(8 * len(sealed)):
        assert opened((int.from_bytes(sealed) ^ 1 << bit).to_bytes(len(sealed))) is None
    assert opened(sealed, keys=envelope.derive("another", payload[:8])) is None
    assert opened(sealed, binding=b"other") is None
