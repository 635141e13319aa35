"""The sender changes sentences, adds their own and cuts the cover into parts, and it still reveals."""

import json
import random

import pytest

import stego
from tests.library.support import (  # noqa: F401
    MESSAGE,
    PASSPHRASE,
    THOROUGH,
    cause,
    cheap_keys,
    every_mode,
    refusal,
)

pytestmark = pytest.mark.usefixtures("cheap_keys")
SECRET = "North gate, 9pm on Friday."
MODELS = ["everyday", "everyday-stbs", "gutenberg", "reviews"]
OWN = (
    "See you at 9:30 on the 14th.",
    "Tell Zoë and Mr. Okafor I said hi!",
    "lol ok 😂😂",
    "It's £4.50 (cash only), right?",
    "Я скоро буду. 好的。",
    "Thanks so much.",  # a model could have written this one
    "I think so too",
)
OTHERS_LINES = ("ok", "haha yes, I know", "Are you coming on Sunday? Mum was asking.", "👍", "Sounds good to me.")
seeds = pytest.mark.parametrize("seed", range(200 if THOROUGH else 3))


def hide(secret=SECRET, **options):
    return stego.hide(secret, PASSPHRASE, **{"candidates": 2} | options)


def reveal(hidden, text=None):
    return stego.reveal(text or hidden.text, PASSPHRASE, serial=hidden.serial)


def changed_at_random(hidden, chance, model):
    """By one of the model's sentences, an offered one, the sender's own, or one that the model wrote elsewhere."""
    index, kind = chance.randrange(len(hidden.sentences)), chance.choice(("any", "offered", "own", "own", "borrowed"))
    sentence = None
    if kind == "offered":
        sentence = chance.choice(stego.alternatives(hidden, index) or [None])
    elif kind == "own":
        sentence = chance.choice(OWN)
    elif kind == "borrowed":
        sentence = hide("x", model=model, part_length=70).sentences[0]
    try:
        rewritten = stego.rewrite(hidden, index, sentence)
    except stego.InputError as error:  # the writer may decline, so long as it gives out nothing that does not open
        assert error.code in ("no_alternative", "unusable_sentence")
        return hidden
    assert rewritten.sentences[:index] == hidden.sentences[:index]
    if sentence:
        assert rewritten.sentences[index].replace(".", "") == sentence.replace(".", "")
    else:
        assert rewritten.sentences[index] != hidden.sentences[index]
    return rewritten


@seeds
@pytest.mark.parametrize("model", MODELS)
def test_a_cover_reveals_after_any_rewriting(model, seed):
    chance, hidden, changes = random.Random(seed), hide(model=model), 0
    for _ in range(4):
        rewritten = changed_at_random(hidden, chance, model)
        changes, hidden = changes + (rewritten is not hidden), rewritten
        assert reveal(hidden) == SECRET, hidden.sentences
    assert changes >= 2


def as_chat(parts, chance, with_names):
    lines = []
    for part in parts:
        lines += [("Ana", part)] + [("Ben", chance.choice(OTHERS_LINES))] * chance.randrange(2)
    if with_names:
        return "\n".join(f"[02/01/2027, 10:{10 + at}:07] {name}: {text}" for at, (name, text) in enumerate(lines))
    return "\n\n".join(text for _, text in lines)


@seeds
@pytest.mark.parametrize("model", MODELS[:2])
def test_parts_reveal_together_and_with_another_persons_lines_between(model, seed):
    chance = random.Random(seed)
    longest = chance.randint(70, 200)
    hidden = changed_at_random(hide(MESSAGE, model=model, part_length=longest), chance, model)
    assert len(hidden.parts) > 1 and max(map(len, hidden.parts)) <= longest
    assert " ".join(hidden.parts) == " ".join(hidden.sentences) == hidden.text
    pastes = ("\n".join(hidden.parts), as_chat(hidden.parts, chance, True), as_chat(hidden.parts, chance, False))
    for paste in pastes:
        assert reveal(hidden, paste) == MESSAGE, paste


@seeds
@pytest.mark.parametrize("model", MODELS[:2])
def test_a_cover_that_the_sender_splits_at_any_sentence_ends_reveals(model, seed):
    chance, hidden = random.Random(seed), hide(MESSAGE, model=model)
    cuts = sorted(chance.sample(range(1, len(hidden.sentences)), chance.randint(1, 2)))
    parts = [" ".join(hidden.sentences[start:end]) for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    for paste in ("\n\n".join(parts), as_chat(parts, chance, True)):
        assert reveal(hidden, paste) == MESSAGE, paste


@pytest.mark.parametrize("lost", [-1, -2], ids=["the last", "a middle one"])
@pytest.mark.parametrize("model", MODELS[:2])
def test_a_missing_part_is_said_to_be_missing(model, lost):
    for _ in range(3):
        hidden = hide(MESSAGE * 2, model=model, part_length=160)
        parts = list(hidden.parts)
        del parts[lost]
        assert cause(refusal(reveal, hidden, "\n\n".join(parts))) == ("part_missing", "text"), hidden.parts


@every_mode
def test_every_mode_can_be_rewritten(mode):
    hidden = hide(**mode)
    for index, sentence in ((1, OWN[0]), (0, None), (-1, OWN[1])):
        hidden = stego.rewrite(hidden, index, sentence)
        assert reveal(hidden) == SECRET


def test_each_offered_sentence_can_be_taken():
    hidden = hide()
    offered = stego.alternatives(hidden, 1)
    assert len(set(offered)) == len(offered) > 2 and hidden.sentences[1] not in offered
    for sentence in offered:
        assert reveal(stego.rewrite(hidden, 1, sentence)) == SECRET


@pytest.mark.parametrize("options", [{"opening": "Hi Ann, I"}, {"reply_to": "Dinner at 8? 🍕"}], ids=str)
def test_a_first_sentence_that_carries_nothing_has_alternatives_too(options):
    hidden = hide(**options)
    rewritten = stego.rewrite(hidden, 0)
    assert rewritten.sentences[0] != hidden.sentences[0] and rewritten.text.startswith(options.get("opening", ""))
    assert reveal(hidden) == reveal(rewritten) == SECRET


def test_a_sentence_may_be_added_at_the_end():
    hidden = hide()
    rewritten = stego.rewrite(hidden, len(hidden.sentences), "Love, Jo x")
    assert rewritten.sentences == (*hidden.sentences, "Love, Jo x.") and reveal(rewritten) == SECRET


def test_a_result_is_rewritten_from_its_json_which_holds_no_secret():
    saved = json.dumps(hide().as_dict())
    assert SECRET not in saved and PASSPHRASE not in saved
    assert reveal(stego.rewrite(stego.Hidden.from_dict(json.loads(saved)), 1)) == SECRET


@pytest.mark.parametrize(
    ("arguments", "code", "field"),
    [
        ({"index": 99}, "invalid_input", "index"),
        ({"index": "1"}, "invalid_input", "index"),
        ({"sentence": "🙂 ..."}, "invalid_input", "sentence"),
        ({"sentence": "so " * 40}, "over_limit", "sentence"),
        ({"model": "gutenberg"}, "invalid_input", "model"),
        ({"hidden": "A text."}, "invalid_input", "hidden"),
    ],
)
def test_a_bad_rewrite_names_its_fault(arguments, code, field):
    arguments = {"hidden": hide(part_length=100), "index": 0} | arguments
    assert cause(refusal(stego.rewrite, **arguments)) == (code, field)


@pytest.mark.parametrize("seed", range(2))
def test_a_long_secret_reveals_from_a_hundred_parts(seed):
    secret = random.Random(seed).randbytes(1000)
    hidden = hide(secret, candidates=1, part_length=100)
    assert len(hidden.parts) > 90 and reveal(hidden, "\n\n".join(hidden.parts)) == secret
