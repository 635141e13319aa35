"""`stego dataset`. Each data set starts processes, so most tests share one."""

import json
import math

import numpy as np
import pytest

import stego
from benchmarks.llm_random import random_file
from stego import cli, research, sealed
from stego.formats import coder
from stego.formats.v2 import envelope, text
from stego.methods.base import Coding
from stego.options import Options
from stego.randomness import rng
from stego.research import covers, rows, worker
from stego.store import registry
from stego.writing import sampling
from stego.writing.composing import coding_for
from tests.library.support import MODES, cause, command, refusal

COUNT, SEED = 4, 7


@pytest.fixture(scope="module")
def written():
    return list(research.dataset(COUNT, SEED, jobs=1))


def test_each_cover_has_a_control_of_its_length(written):
    assert [(row.index, row.label) for row in written] == [(n, kind) for n in range(4) for kind in ("cover", "control")]
    assert len({row.text for row in written}) == len(written)
    for cover, control in zip(written[::2], written[1::2], strict=True):
        assert len(control.text) == pytest.approx(len(cover.text), rel=0.09)
        assert (cover.bits, control.bits, control.payload) == (8 * sampling.EVERYDAY_BYTES, 0, None)


def test_a_cover_holds_the_payload_of_its_row(written):
    payload = bytes.fromhex(written[0].payload)

    def ask(found):
        is_ours = found[: envelope.HEAD_BYTES] == payload[: envelope.HEAD_BYTES]
        return sealed.Verdict(len(payload) * is_ours, found.startswith(payload))

    assert [each.secret for each in sealed.find(written[0].text, ask, model="everyday")] == [payload]


def test_the_seed_alone_decides_the_file(written, tmp_path):
    """Neither the count, nor the processes, nor Python's hashing of strings."""
    path = tmp_path / "set.jsonl"
    result = command("dataset", "--count", 3, "--seed", SEED, "--jobs", 2, "-o", path, PYTHONHASHSEED="5")
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
    assert [rows.Row(**json.loads(line)) for line in path.read_text().splitlines()] == written[:6]


def test_another_seed_and_model_with_sizes_in_turn(written):
    model = stego.load_model("everyday-stbs")
    found = list(research.dataset(3, SEED + 1, model=model, payload_bytes=[42, 20], controls=False, jobs=1))
    assert [(row.model, len(row.payload) // 2, row.bits) for row in found] == [
        (model.id, size, 8 * (size - 10)) for size in (42, 20, 42)
    ]
    assert found[0].payload != written[0].payload and all(row.serial for row in found)


def test_a_seed_never_reaches_the_callers_process():
    """Not even between two rows, when a caller might hide something."""
    before = dict(vars(rng))
    assert [vars(rng) == before for _ in research.dataset(1, SEED, method="stbs")] == [True, True]
    with pytest.raises(RuntimeError, match="own processes"):
        worker._seed("7")


@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
def test_the_figures_agree_with_the_writers_own(mode):
    model = stego.load_model("everyday-stbs" if "method" in mode else "everyday")
    options = {"bits": mode.get("bits"), "optimal": mode.get("optimal", False), "candidates": 2}
    hidden = covers.of_random_bytes(model, 20, **options)
    row = rows.of_cover(0, hidden, model, coding_for(Options(**options)), "cpu")
    assert row.words == len(hidden.text.split())
    assert row.bits_per_word == pytest.approx(row.bits / row.words, abs=1e-4)
    if options["bits"]:
        assert row.coder == f"fixed-{options['bits']}" and row.divergence > 0.05
    else:  # a hide reports perplexity under the coder's tables, which here are the model's
        assert row.perplexity == pytest.approx(hidden.perplexity, rel=1e-4)
        assert row.divergence == (row.cross_entropy if options["optimal"] else 0)


def test_a_language_models_figures_agree_with_its_engine():
    """Over more than one message, so that the context starts afresh on the way."""
    model = registry.from_file(random_file(2, 4, 2, 576, 2048))
    sample = sampling.plain_sample(model, 500)
    engine = model.engine("cpu")
    context, cost = engine.fresh, 0.0
    for sentence in text.sentences(sample):
        scored = engine.read(context, sentence.spelling, [Coding()])
        context, cost = scored.context, cost + coder.information(scored.shares[Coding()])
    row = rows.of_control(0, sample, model, "cpu")
    assert "\n\n" in sample and row.cross_entropy * row.tokens == pytest.approx(cost, rel=1e-3)


def test_figures_of_a_known_table():
    step = rows.tables.Step(np.array([4, 0, 2, 1, 1]), chosen=2)
    assert rows._measure(step, Coding()) == pytest.approx((2, 1.75, 0))
    assert rows._measure(step, Coding(bits=1))[2] == pytest.approx((math.log2(0.5 / 0.5) + math.log2(0.5 / 0.25)) / 2)


@pytest.mark.parametrize("characters", [1, 60, 900])
def test_plain_samples_come_near_any_length(characters):
    sample = sampling.plain_sample(stego.load_model("everyday-stbs"), characters)
    assert abs(len(sample) - characters) <= max(100, 0.08 * characters) and sample[-1] in ".!?"


@pytest.mark.parametrize(
    ("keywords", "field"),
    [
        ({"count": 0}, "count"),
        ({"seed": "7"}, "seed"),
        ({"payload_bytes": [42, 3]}, "bytes"),
        ({"payload_bytes": []}, "bytes"),
        ({"jobs": 0}, "jobs"),
        ({"optimal": True}, "optimal"),
        ({"model": "absent"}, "model"),
        ({"method": "stbs", "model": "everyday"}, "model"),
        ({"candidates": 100, "payload_bytes": [5000]}, "candidates"),
    ],
)
def test_bad_arguments_are_refused_before_any_row(keywords, field):
    assert cause(refusal(research.dataset, **{"count": 1, "seed": 0} | keywords))[1] == field


def test_a_refusal_leaves_an_earlier_file_alone(tmp_path, capsys):
    (path := tmp_path / "set.jsonl").write_text("earlier")
    assert cli.main(["dataset", "--count", "0", "--seed", "1", "-o", str(path)]) == cli.REFUSED
    assert path.read_text() == "earlier" and "count" in capsys.readouterr().err
