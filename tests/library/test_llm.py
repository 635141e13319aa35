"""The LLM method with the real 135M model. Its covers are slow to write, so most tests share one."""

import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tokenizers

import stego
from stego.formats.v2 import text as text_2
from stego.methods.decency import is_indecent
from stego.methods.llm.predictor import Predictor
from stego.progress import Reporter
from stego.store import installing, pretrained
from tests.library import float_llm, transit
from tests.library.support import MESSAGE, PASSPHRASE, cause, cheap_keys, refusal, seeded_by  # noqa: F401

NAME = "smollm2-135m"
KEY = stego.Identity(b"a" * 32).contact(stego.Identity(b"b" * 32).card)  # its payloads are the shortest
HUMAN = (
    f"{transit.WRITTEN} We hope to come up again in spring, if the car holds out. Tell Peter I still have his drill."
)


@pytest.fixture(scope="module")
def folder():
    return float_llm.download(NAME)


@pytest.fixture(scope="module")
def model(folder):
    return stego.install_model(NAME, folder)


@pytest.fixture(scope="module")
def written(model):
    """A cover of MESSAGE, and the progress that its hide reported."""
    seen = []
    with seeded_by("an everyday message"):
        return stego.hide(MESSAGE, KEY, model=model, progress=seen.append), seen


def test_converting_gives_the_pinned_model(folder):
    source = pretrained.SOURCES[NAME]
    assert installing.convert(NAME, source, Path(folder), Reporter()).id == source.model_id


def test_a_cover_is_short_messages_of_plain_prose_that_stream(written):
    hidden, seen = written
    assert len(hidden.parts) > 1 and hidden.text == "\n\n".join(hidden.parts)
    assert all(re.fullmatch(r"(?:[A-Z][A-Za-z', ]+[.!?] ?)+", part) for part in hidden.parts)
    assert all(text_2.is_spelling(sentence) and not is_indecent(sentence) for sentence in hidden.sentences)
    assert any(text in " ".join(hidden.sentences) for progress in seen for text in progress.texts if text)


def test_the_tokeniser_agrees_with_the_reference(model, folder, written):
    reference = tokenizers.Tokenizer.from_file(f"{folder}/tokenizer.json")
    for text in (f" {written[0].text}", "It's 9:30,  gate 42!\n\nZoë's café (closed)..."):
        assert model.tokeniser.encode(text.encode()) == reference.encode(text).ids


def test_a_cover_needs_neither_its_blank_lines_nor_its_last_stop(written):
    assert stego.reveal(" ".join(written[0].parts).rstrip(".!?"), KEY) == MESSAGE


@pytest.mark.parametrize(
    "options",
    [
        {"opening": 'Zoë said "no" (twice), at 9:30, so'},
        {"opening": "So " * 30},
        {"topic": "the garden"},
        {"reply_to": "free on Saturday?? 🙂"},
    ],
    ids=lambda options: str(options)[:20],
)
def test_the_receiver_needs_nothing_that_shaped_the_first_sentence(model, options):
    hidden = stego.hide("ok", KEY, model=model, **options)
    assert hidden.text.startswith(options.get("opening", "").strip()) and hidden.start is None
    assert stego.reveal(hidden.text, KEY, model=model) == "ok"


def test_a_cover_is_rewritten_and_sent_in_parts(model):
    hidden = stego.hide("ok", KEY, model=model, part_length=120)
    hidden = stego.rewrite(stego.rewrite(hidden, 1, "Zoë lands at 9:30 🙂"), -1)
    assert hidden.sentences[1] == "Zoë lands at 9:30. 🙂" and max(map(len, hidden.parts)) <= 120
    chat = "\n".join(f"[10:1{n}] Ana: {part}\n[10:1{n}] Ben: oh nice" for n, part in enumerate(hidden.parts))
    assert stego.reveal(chat, KEY, model=model) == "ok"


@pytest.mark.parametrize("keywords", [{"opening": "a " * 31}, {"opening": "🙂"}, {"bits": 2}, {"candidates": 200}])
def test_what_cannot_work_is_refused(model, keywords):
    error = refusal(stego.hide, bytes(range(99)), KEY, model=model, **keywords)
    assert isinstance(error, stego.InputError) and error.field in keywords


def test_candidates_differ_and_the_best_of_the_shortlist_wins(model):
    hidden = stego.hide("ok", KEY, model=model, candidates=2, pool={"Our dog got": 1.0})
    assert len(set(hidden.candidates)) == len(hidden.candidates) and hidden.start == "Our dog got"
    assert hidden.perplexity == min(candidate.perplexity for candidate in hidden.candidates if candidate.shortlisted)


def test_an_indecent_sentence_is_written_again(model, monkeypatch):
    judged = []
    monkeypatch.setattr(
        "stego.writing.growing.is_indecent", lambda text, _english: judged.append(text) or len(judged) == 1
    )
    hidden = stego.hide("ok", KEY, model=model)
    assert judged[0] not in hidden.sentences and set(hidden.sentences) <= set(judged)


@pytest.mark.parametrize("seed", range(3))
def test_a_cover_survives_its_trip(model, written, seed):
    text, changes = transit.travelled(written[0].text, random.Random(seed), keep_case=True)
    assert stego.reveal(text, KEY, model=model) == MESSAGE, changes


@pytest.mark.usefixtures("cheap_keys")
def test_a_refusal_names_the_likely_cause(model, written):
    def cause_of(text, key=KEY):
        return cause(refusal(stego.reveal, text, key, model=model))

    sentences = written[0].sentences
    half = " ".join(sentences[: len(sentences) // 2 + 1])
    assert cause_of(written[0].text, "wrong") == ("wrong_key", "passphrase")
    assert cause_of(half) == ("part_missing", "text")
    assert cause_of(half.rsplit(" ", 2)[0]) == ("text_cut", "text")
    assert cause_of(" ".join([*sentences[:-2], "Zzyzx " + sentences[-2], sentences[-1]])) == ("text_changed", "text")
    assert cause_of(HUMAN) == ("not_a_cover", "text")


@pytest.mark.usefixtures("cheap_keys")
def test_little_of_a_long_ordinary_text_goes_through_the_model(model, monkeypatch):
    logits, counts = Predictor.logits, []

    def counted(self, prompt, tokens, wanted=1):
        counts.append(wanted)
        return logits(self, prompt, tokens, wanted)

    monkeypatch.setattr(Predictor, "logits", counted)
    text = "\n\n".join(f"{HUMAN} It is number {number}." for number in range(500))
    assert refusal(stego.reveal, text, PASSPHRASE, model=model).code == "not_a_cover"
    assert 0 < sum(counts) < model.search_characters


def test_logits_are_exact_and_close_to_the_float_model(model, folder, written):
    cover = model.tokeniser.encode(f" {written[0].text}".encode())[:24]
    run = model.transformer.run(24)
    stepwise = np.vstack([run.feed([token]) for token in cover])
    assert np.array_equal(model.transformer.run(24).feed(cover, 24), stepwise)
    assert np.array_equal(model.transformer.run(24, "torch:cpu").feed(cover, 24), stepwise)
    assert float_llm.divergence(model, folder, written[0].parts[0]) < 0.01


def test_the_cpu_needs_neither_torch_nor_the_hub(model):
    script = f"import stego, sys; stego.hide('x', {PASSPHRASE!r}, model={NAME!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "numba" in loaded and not {"torch", "transformers", "huggingface_hub", "django"} & set(loaded)
