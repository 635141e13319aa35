"""LLM covers in format 1, after their trip and damaged."""

import random

import pytest

import stego
from tests.format_1.covers import VECTORS
from tests.library import transit
from tests.library.support import PASSPHRASE, cause, refusal

PLAIN, TOPICAL = (next(v for v in VECTORS if v["name"] == f"llm, {name}") for name in ("default", "topic"))
WORDS = PLAIN["text"].split()


@pytest.fixture(scope="module")
def model():
    return stego.install_model("smollm2-135m")


@pytest.mark.parametrize("seed", range(3))
def test_a_cover_survives_its_trip(model, seed):
    text, changes = transit.travelled(PLAIN["text"], random.Random(seed), keep_case=True)
    assert stego.reveal(text, PASSPHRASE, model=model) == PLAIN["secret"], changes


def test_a_topic_may_be_typed_in_any_case_and_spacing(model):
    topic = f' "{TOPICAL["topic"].upper().replace(" ", "  ")}." '
    assert stego.reveal(TOPICAL["text"], PASSPHRASE, topic=topic) == TOPICAL["secret"]


@pytest.mark.parametrize(
    ("text", "keywords", "code", "field"),
    [
        (PLAIN["text"], {"passphrase": "wrong"}, "wrong_key", "passphrase"),
        (TOPICAL["text"], {}, "wrong_topic", "topic"),
        (TOPICAL["text"], {"topic": "🙂"}, "invalid_input", "topic"),
        (PLAIN["text"][:250].rstrip(" ,.!?"), {}, "text_cut", "text"),
        (" ".join([*WORDS[:40], "harbour", *WORDS[41:]]), {}, "text_changed", "text"),
        (PLAIN["text"].lower(), {}, "not_a_cover", "text"),
    ],
    ids=["passphrase", "no topic", "a topic without words", "cut", "changed", "case"],
)
def test_a_refusal_names_the_likely_cause(model, text, keywords, code, field):
    error = refusal(stego.reveal, text, **{"passphrase": PASSPHRASE, "model": model} | keywords)
    assert cause(error) == (code, field)
    assert code != "text_changed" or "harbour" in error.near
