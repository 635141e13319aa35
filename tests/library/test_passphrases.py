"""What a hide accepts as a passphrase, and which ways of typing one are the same."""

import pytest

import stego
from tests.library.support import cause, cheap_keys, refusal  # noqa: F401

pytestmark = pytest.mark.usefixtures("cheap_keys")
GENERATED = "babab-dizus-kolam-tuvir-zanop"


@pytest.mark.parametrize(
    "weak", ["1", "seven 7", "  pad  \n ", "password", "PassWord", "iloveyou", "12345678", "é" * 12]
)
@pytest.mark.parametrize("call", [stego.hide, stego.check_hide, stego.sealed.seal])
def test_nothing_is_sealed_under_a_weak_passphrase(call, weak):
    assert cause(refusal(call, "x", weak)) == ("weak_passphrase", "passphrase")


def test_a_reveal_takes_any_passphrase(monkeypatch):
    with monkeypatch.context() as lenient:
        lenient.setattr("stego.keys.Passphrase.check_strength", lambda _: None)
        text = stego.hide("x", "1", candidates=1).text
    stego.check_reveal(text, "1")
    assert stego.reveal(text, "1") == "x"


@pytest.mark.parametrize(
    "retyped",
    [GENERATED.capitalize(), GENERATED.upper(), "Babab dizus kolam tuvir zanop ", "babab – dizus  kolam-tuvir zanop\n"],
)
def test_a_generated_passphrase_survives_being_typed_again(retyped):
    for sent, received in ((GENERATED, retyped), (retyped, GENERATED)):
        assert stego.reveal(stego.hide("x", sent, candidates=1).text, received) == "x"


@pytest.mark.parametrize("other", ["Plum harbour violin", "plum-harbour-violin", "plum  harbour violin"])
def test_case_and_spacing_count_in_any_other_passphrase(other):
    payload = stego.sealed.seal("x", "plum harbour violin")
    assert refusal(stego.sealed.unseal, payload, other).code == "wrong_key"
