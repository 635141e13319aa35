"""Building STBS diagrams, and walking ones that were made to mislead."""

import itertools
import math
import random
import re

import numpy as np
import pytest

import stego
from stego.formats.v2.bits import STREAM_BYTES
from stego.methods.base import Coding, Lane
from stego.methods.stbs.markov import LONGEST_MINIMUM, REST
from stego.methods.stbs.training import build as markov
from stego.methods.stbs.training import names as markov_names
from stego.progress import Reporter
from stego.store import registry
from stego.store.file import ModelFile, from_lines
from stego.training import Corpus
from tests.library.support import MESSAGE, PASSPHRASE, cheap_keys, french_corpus  # noqa: F401

pytestmark = pytest.mark.usefixtures("cheap_keys")


def trained(text):
    return registry.from_file(markov.build(Corpus("test", "", (text,)), "test", Reporter()))


def invented(*parts, sentences=400):
    chance = random.Random(0)
    return "\n\n".join(" ".join(chance.choice(part.split("|")) for part in parts) for _ in range(sentences))


def handmade(states, **changes):
    """`states` lists each one's branches as {word: (count, target)}."""
    words = sorted({word for branches in states for word in branches})
    rows = [(words.index(word), *branches[word]) for branches in states for word in sorted(branches)]
    symbols, counts, targets = np.array(rows).T
    tensors = {
        "words": from_lines(words),
        "starts": from_lines(["a"]),
        "capitals": from_lines([]),
        "firsts": np.cumsum([0, *map(len, states)], dtype=np.int32),
        "symbols": symbols.astype(np.uint16),
        "counts": counts.astype(np.uint16),
        "targets": targets.astype(np.int32),
        "entries": np.array([targets[symbols == symbol][0] for symbol in range(len(words))], np.int32),
    }
    settings = {"method": "stbs", "name": "test", "characters_per_byte": 9.0, "about": {}}
    return registry.from_file(ModelFile(settings, tensors | changes))


# Its likeliest branches go round in a circle: a b a b ...
LOOPING = [{"a": (1, 1)}, {"b": (9, 2), "c": (1, 3)}, {"a": (8, 1), "c": (2, 3)}, {".": (1, 0), "b": (3, 2)}]


def round_trip(model, **options):
    hidden = stego.hide(MESSAGE, PASSPHRASE, model=model, candidates=3, **options)
    assert stego.reveal(hidden.text, PASSPHRASE, serial=hidden.serial, model=model) == MESSAGE
    return hidden.text


@pytest.mark.parametrize("options", [{}, {"bits": 1}, {"bits": 4}, {"optimal": True}])
def test_another_language_and_a_chain_that_loops(options):
    assert not round_trip(trained(french_corpus()), **options).isascii()
    assert round_trip(handmade(LOOPING), **options).endswith(".")


def test_the_same_corpus_gives_the_same_model():
    first, second = trained(french_corpus()), trained(french_corpus())
    assert first.id == second.id
    assert 0 < first.about["held_out_bits"] < 2


def test_tokenised_text_is_put_back_together():
    model = trained(
        invented(
            "mr . brown|dr . green|the cook|a well-known poet|that bastard|j . doe",
            "didn't like|won't watch|adored|forgot",
            '" the long night "|" red sky "|the ending|the music',
            "at all .|. . .|, sadly .|, did he ?",
        )
    )
    # A cover has no quotes, hyphens or abbreviations, but the diagram keeps them.
    engine, chance = model.engine("cpu"), random.Random(0)
    walks = engine.write([Lane(engine.fresh, chance.randbytes(STREAM_BYTES)) for _ in range(60)], Coding())
    text = " ".join(walk.spelling for walk in walks)
    assert all(part in text for part in ("mr. brown", "didn't like", '"red sky', "well-known", ", sadly."))
    assert not re.search(r"bastard|doe|\.\.| [.,?]|[md]r\.(?! brown| green)", text)
    assert re.fullmatch(r'(?:[^"]*"(?:the long night|red sky)[.,]?")*[^"]*', text)


def test_names_are_learned_from_the_company_that_they_keep():
    chance = random.Random(0)
    names, nouns = (["".join(chance.choices("aeilmnorst", k=8)) for _ in range(100)] for _ in range(2))
    stream = " ".join(f"director {name} made a {noun} and i left ." for name, noun in zip(names, nouns, strict=True))
    known = {*names[:70], *nouns[:70], "director", "made", "a", "and", "i", "left"}
    forms = markov_names.restored(stream.split(), known, ["I", *map(str.capitalize, names[:70])])
    assert set(forms) == {"I", *map(str.capitalize, names)}


@pytest.mark.parametrize(
    "text", ["One sentence only.", "It is so. " * 500, "no full stop " * 500, "汉字没有空格。" * 500]
)
def test_a_corpus_that_cannot_carry_bits_is_refused(text):
    with pytest.raises(stego.CorpusError, match="too small to carry bits.*Give more prose"):
        trained(text)


def test_counts_past_sixteen_bits_keep_their_proportion():
    rare = "|".join(map("".join, itertools.product("bcdfg", "aeiou", "lmnrs", "aeiou")))
    model = trained(invented("We|We|We|They", rare, rare, "again.", sentences=8000))
    we, they = (model.chain.diagram.counts[model.chain.branch(REST, model.wording.ids[w])] for w in ("we", "they"))
    assert 2.4 < we / they < 3.3


@pytest.mark.parametrize("minimum", range(1, LONGEST_MINIMUM + 1))
def test_the_best_way_is_the_likeliest_complete_path(minimum):
    def paths(state, length):
        if state == REST or not length:
            return [[]] if state == REST and not length else []
        totals = sum(count for count, _ in LOOPING[state].values())
        return [[n / totals, *rest] for n, target in LOOPING[state].values() for rest in paths(target, length - 1)]

    chain = handmade(LOOPING).chain
    path = np.array(chain.best_way(1, minimum))
    best = max(math.prod(steps) for length in range(minimum, 12) for steps in paths(1, length))
    assert chain.probabilities(1, path).prod() == pytest.approx(best)


@pytest.mark.parametrize(
    "states",
    [
        [{"a": (1, 1)}, {"b": (1, 2)}, {".": (1, 0)}],
        [{"a": (1, 1)}, {"b": (1, 1), "c": (1, 1)}],
        [{"a": (1, 1)}, {",": (1, 1)}],
        [{"a": (1, 0)}],
    ],
    ids=["no choice", "no end", "no words", "one state"],
)
@pytest.mark.parametrize("options", [{}, {"bits": 2}, {"optimal": True}])
def test_a_useless_diagram_is_refused_and_never_hangs(states, options):
    with pytest.raises(stego.StegoError):
        round_trip(handmade(states), **options)


@pytest.mark.parametrize(
    "changes",
    [
        {"firsts": np.array([0, 1, 1, 5, 7], np.int32)},
        {"firsts": np.array([0, 1, 3, 5, 8], np.int32)},
        {"symbols": np.array([1, 3, 2, 1, 3, 0, 2], np.uint16)},
        {"symbols": np.array([1, 2, 4, 1, 3, 0, 2], np.uint16)},
        {"counts": np.zeros(7, np.uint16)},
        {"targets": np.full(7, 4, np.int32)},
        {"entries": np.full(4, -2, np.int32)},
        {"words": from_lines([".", "a", "b", ""])},
        {"words": from_lines([".", "a", "b", "<b>"])},
        {"starts": from_lines([])},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_a_malformed_diagram_does_not_load(changes):
    with pytest.raises(stego.ModelError, match=next(iter(changes))):
        handmade(LOOPING, **changes)
