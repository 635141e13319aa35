"""Hiding and revealing in two halves, where the half that runs the model has no key."""

import pytest

import stego
from stego import sealed
from tests.library.support import MESSAGE, PASSPHRASE, cause, cheap_keys, every_mode, refusal  # noqa: F401

pytestmark = pytest.mark.usefixtures("cheap_keys")
ANA, BEN = stego.Identity(b"a" * 32), stego.Identity(b"b" * 32)
KEYS = {"passphrase": (PASSPHRASE, PASSPHRASE), "contact": (ANA.contact(BEN.card), BEN.contact(ANA.card))}


@every_mode
@pytest.mark.parametrize(("senders", "receivers"), KEYS.values(), ids=KEYS)
def test_the_halves_meet_each_other_and_the_whole(mode, senders, receivers):
    payload = sealed.seal("Gate two.", senders)
    hidden = sealed.write(payload, candidates=2, **mode)
    [found] = sealed.find(hidden.text, sealed.judge(receivers), serial=hidden.serial)
    assert found.secret == payload and found.model == hidden.model
    assert sealed.unseal(found.secret, receivers) == "Gate two."
    assert stego.reveal(hidden.text, receivers, serial=hidden.serial) == "Gate two."


def test_a_file_keeps_its_name():
    opened = sealed.unseal(sealed.seal(stego.NamedFile(b"\0\xff", "plän 1.bin"), PASSPHRASE), PASSPHRASE)
    assert (opened, opened.name) == (b"\0\xff", "plän 1.bin")


def test_a_plain_cover_takes_few_questions():
    asked, judge = [], sealed.judge(PASSPHRASE)
    sealed.find(stego.hide(MESSAGE, PASSPHRASE).text, lambda payload: asked.append(payload) or judge(payload))
    assert 0 < len(asked) <= 3


def test_failures_are_explained_without_the_key():
    hidden = stego.hide(MESSAGE * 2, PASSPHRASE, candidates=2, part_length=160)
    assert cause(refusal(sealed.find, hidden.text, sealed.judge("another phrase"))) == ("wrong_key", "passphrase")
    assert refusal(sealed.find, "\n\n".join(hidden.parts[:-1]), sealed.judge(PASSPHRASE)).code == "part_missing"
    assert refusal(sealed.unseal, bytes.fromhex(hidden.draft.payload), "another phrase").code == "wrong_key"


@pytest.mark.parametrize("verdict", [(0, True), (-1, False), (5, False), (10**9, False), (2000, True)])
def test_an_impossible_verdict_is_refused(verdict):
    text = stego.hide("x", PASSPHRASE, candidates=1).text
    assert cause(refusal(sealed.find, text, lambda _: sealed.Verdict(*verdict))) == ("invalid_input", "verdict")


def test_a_judge_that_always_wants_more_is_asked_a_bounded_number_of_questions():
    asked, text = [], "\n\n".join(stego.hide("x", PASSPHRASE, candidates=1).text for _ in range(4))

    def greedy(payload):
        asked.append(payload)
        return sealed.Verdict(len(payload) + 4)

    assert isinstance(refusal(sealed.find, text, greedy, model="everyday"), stego.RevealError)
    assert len(asked) <= sealed.MOST_QUESTIONS


@pytest.mark.parametrize("payload", [b"", bytes(11), bytes(40_000), "a text that is not sealed"], ids=len)
@pytest.mark.parametrize("call", [sealed.write, stego.check_write])
def test_what_cannot_be_a_payload_is_refused(call, payload):
    assert cause(refusal(call, payload)) == ("invalid_input", "payload")
