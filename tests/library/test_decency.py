"""No cover says anything obscene or alarming."""

import pytest

import stego
from stego.formats.v2.bits import STREAM_BYTES
from stego.methods.base import Coding, Lane
from stego.methods.decency import is_indecent
from stego.randomness import rng
from tests.library.support import BUNDLED, PASSPHRASE, THOROUGH, cheap_keys  # noqa: F401

pytestmark = pytest.mark.usefixtures("cheap_keys")


@pytest.mark.parametrize(
    "sentence",
    [
        "What a load of BULLSHIT.",
        "He was killed last night.",
        "My uncle passed away.",
        "Someone stole my bike.",
        "Our daughter got lost in the woods.",
        "The sex was good.",
    ],
)
def test_the_kinds_of_sentence_that_are_left_out(sentence):
    assert is_indecent(sentence)


@pytest.mark.parametrize("sentence", ["I passed my class.", "My diet takes skill.", "The kids are at the warm pool."])
def test_harmless_words_that_hold_those_are_kept(sentence):
    assert not is_indecent(sentence)


@pytest.mark.parametrize("model", BUNDLED)
def test_no_cover_is_indecent(model):
    for _ in range(20 if THOROUGH else 1):
        hidden = stego.hide(rng.randbytes(300), PASSPHRASE, model=model, candidates=1)
        assert not any(map(is_indecent, [*hidden.sentences, *stego.alternatives(hidden, 1)]))


@pytest.mark.parametrize("model", ["gutenberg", "reviews"])
def test_the_older_models_would_alarm_if_left_alone(model):
    """So the test above is not passed by luck."""
    engine = stego.load_model(model).engine("cpu")
    written = engine.write([Lane(engine.fresh, rng.randbytes(STREAM_BYTES)) for _ in range(200)], Coding())
    assert sum(is_indecent(new.spelling) for new in written if new) > 2


@pytest.mark.parametrize("model", BUNDLED)
@pytest.mark.parametrize("options", [{"opening": "Then the"}, {"reply_to": "Who was killed in the war?"}], ids=str)
def test_no_first_sentence_is_indecent(model, options):
    for _ in range(3):
        assert not any(map(is_indecent, stego.hide("x", PASSPHRASE, model=model, candidates=1, **options).sentences))


@pytest.mark.parametrize("model", ["everyday-stbs", "reviews"])
def test_no_optimal_cover_is_indecent(model):
    assert not any(map(is_indecent, stego.hide(rng.randbytes(600), PASSPHRASE, model=model, optimal=True).sentences))


def test_the_senders_own_words_are_their_own_affair():
    hidden = stego.hide("x", PASSPHRASE, opening="My phone died.", candidates=1)
    assert stego.rewrite(hidden, 1, "Damn.").text.startswith("My phone died. Damn.")
