"""The LLM method with the real 135M model."""

import json
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tokenizers

import stego
from benchmarks import llm
from stego import compression
from stego.methods.llm import model as llm_model
from stego.methods.llm import reading
from stego.methods.llm.context import Context
from stego.progress import Reporter
from stego.store import pretrained
from stego.formats.v1.text import spell, tokens
from tests.library import transit
from tests.library.support import MESSAGE, PASSPHRASE

NAME = "smollm2-135m"
ALL_VECTORS = json.loads((Path(__file__).parents[1] / "vectors.json").read_text("utf-8"))
VECTORS = [vector for vector in ALL_VECTORS if vector["name"].startswith("llm")]
PLAIN, TOPICAL = VECTORS[0]["text"], VECTORS[1]["text"]
HUMAN = (
    f"{transit.WRITTEN} We hope to come up again in spring, if the car holds out. Tell Peter I still have his drill."
)


@pytest.fixture(scope="module")
def folder():
    try:
        return llm.float_folder(NAME)
    except OSError as error:
        pytest.skip(f"{NAME} is neither in the Hugging Face cache nor within reach: {error}")


@pytest.fixture(scope="module")
def model(folder, tmp_path_factory):
    """Converted afresh, which checks the pinned id."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STEGO_HOME", str(tmp_path_factory.mktemp("models")))
        yield stego.install_model(NAME, folder)
        pretrained.path(NAME).unlink()


def test_a_cover_is_plain_prose_that_streams_and_tokenises_as_the_reference_does(model, folder):
    seen = []
    hidden = stego.hide(MESSAGE, PASSPHRASE, method="llm", progress=seen.append)
    assert re.fullmatch(r"(?:[A-Z][A-Za-z', ]+[.!?] ?)+", hidden.text)
    assert hidden.text == spell(tokens(hidden.text)) and hidden.text.startswith(hidden.start)
    streamed = [text for progress in seen for text in progress.texts]
    assert len(streamed) > 2 and all(hidden.text.startswith(f"{text} ") for text in streamed)
    reference = tokenizers.Tokenizer.from_file(f"{folder}/tokenizer.json")
    for text in (f" {hidden.text}", "It's 9:30,  gate 42!\n\nZoë's café (closed)..."):
        assert model.tokeniser.encode(text.encode()) == reference.encode(text).ids
    assert stego.reveal(hidden.text.rstrip(".!?"), PASSPHRASE, model=model) == MESSAGE


@pytest.mark.parametrize(
    "opening", ["Hi Tom, see you at 9:30.", "about the harbour", 'Zoë said "no" (twice)', "So " * 30]
)
def test_the_receiver_need_not_know_the_opening(model, opening):
    hidden = stego.hide("ok", PASSPHRASE, model=model, opening=opening)
    assert re.match(rf"{re.escape(opening.strip())}[ ,.!?]", hidden.text) and hidden.start is None
    assert stego.reveal(hidden.text, PASSPHRASE, model=model) == "ok"


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"opening": "It cost $5"}, "'\\$'"),
        ({"opening": 'She said "no'}, "Close every"),
        ({"opening": "(So) it goes"}, "Begin with a word"),
        ({"opening": "a " * 31}, "30 words"),
        ({"opening": "龘" * 200}, "in English"),
        ({"topic": "🙂"}, "no words"),
        ({"bits": 2}, "no option"),
        ({"candidates": 200}, "at most"),
    ],
)
def test_what_cannot_work_is_refused(model, keywords, message):
    with pytest.raises(stego.InputError, match=message) as caught:
        stego.hide(bytes(range(99)), PASSPHRASE, model=model, **keywords)
    assert caught.value.field in keywords


def test_candidates_differ_and_the_lowest_perplexity_wins(model):
    hidden = stego.hide("ok", PASSPHRASE, model=model, candidates=3, pool={"Our dog got": 1.0})
    assert len(set(hidden.candidates)) > 1 and hidden.start == "Our dog got"
    assert hidden.perplexity == min(candidate.perplexity for candidate in hidden.candidates)


def test_a_cover_with_an_obscenity_is_written_again(model, monkeypatch):
    judged = []
    monkeypatch.setattr(llm_model, "is_indecent", lambda text: judged.append(text) or len(judged) == 1)
    text = model.sample()
    assert len(judged) == 2 and text.casefold().endswith(judged[1])


@pytest.mark.parametrize("secret", [MESSAGE, " 👩‍👩‍👧 שלום\r\n", "<|im_end|>\0\x04"])
def test_the_model_compresses_what_it_can(model, secret):
    kind, body = compression.pack(secret, model.compressor, Reporter())
    assert compression.unpack(kind, body, model.compressor, Reporter()) == secret
    assert secret != MESSAGE or len(body) <= 16


@pytest.mark.parametrize("seed", range(6))
def test_a_cover_survives_its_trip(model, seed):
    text, changes = transit.travelled(PLAIN, random.Random(seed), keep_case=True)
    assert stego.reveal(text, PASSPHRASE, model=model) == VECTORS[0]["secret"], changes


def test_a_topic_may_be_typed_in_any_case_and_spacing(model):
    topic = f' "{VECTORS[1]["topic"].upper().replace(" ", "  ")}." '
    assert stego.reveal(TOPICAL, PASSPHRASE, topic=topic) == VECTORS[1]["secret"]


def changed(text):
    words = text.split()
    return " ".join([*words[:40], "harbour", *words[41:]])


@pytest.mark.parametrize(
    ("text", "keywords", "message"),
    [
        (PLAIN, {"passphrase": "wrong"}, "passphrase is right"),
        (TOPICAL, {"topic": "football"}, "topic is the sender's"),
        (TOPICAL, {}, "gave a topic"),
        (PLAIN[:250].rstrip(" ,.!?"), {}, "mid-sentence"),
        (changed(PLAIN), {}, "near '[^']*harbour"),
        (PLAIN.lower(), {}, "capitals"),
        (HUMAN, {}, "No model here wrote"),
    ],
    ids=["passphrase", "wrong topic", "no topic", "cut", "changed", "case", "no cover"],
)
def test_a_refusal_names_the_likely_cause(model, text, keywords, message):
    with pytest.raises(stego.RevealError, match=message):
        stego.reveal(text, **{"passphrase": PASSPHRASE, "model": model} | keywords)


def test_little_of_a_long_ordinary_text_goes_through_the_model(model, monkeypatch):
    read, counts = Context.read, []
    monkeypatch.setattr(Context, "read", lambda self, batch: counts.append(len(batch)) or read(self, batch))
    with pytest.raises(stego.NotACoverError):
        stego.reveal(f"{HUMAN}\n\n" * 500, PASSPHRASE, model=model)
    assert 0 < sum(counts) < reading.SEARCH_TOKENS + 500


def test_logits_are_exact_and_close_to_the_float_model(model, folder):
    cover = model.tokeniser.encode(f" {PLAIN}".encode())[:40]
    stepwise = llm.step_through(model, cover)
    assert np.array_equal(model.transformer.run(40).feed(cover, 40), stepwise)
    assert np.array_equal(model.transformer.run(40, "torch:cpu").feed(cover, 40), stepwise)
    assert llm.divergence(model, llm.float_model(folder), [PLAIN, TOPICAL]) < 0.01


def test_the_cpu_needs_neither_torch_nor_the_hub(model):
    script = "import stego, sys; stego.hide('x', 'p', method='llm'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "numba" in loaded and not {"torch", "transformers", "huggingface_hub", "django"} & set(loaded)
