"""`stego evaluate`. The two networks are tiny random ones in a folder, so that nothing is downloaded."""

import json
import math
import sys

import numpy as np
import pytest
import tokenizers
import torch
import transformers

from stego import cli, research
from stego.progress import Reporter
from stego.research import intervals, judge, reading
from tests.library.support import cause, french_corpus, refusal

TEXTS = french_corpus(160).split("\n\n")
PLAIN, OTHERS = TEXTS[:80], TEXTS[80:]
MARKED = [f"Voilà, {text}" for text in OTHERS]
QUICK = ["--detectors", "length,tf-idf"]


def run(capsys, *arguments):
    status = cli.main(["evaluate", *map(str, arguments)])
    captured = capsys.readouterr()
    return status, captured.out, captured.err


def saved(path, lines, encoding="utf-8"):
    path.write_bytes("".join(f"{line}\r\n" for line in lines).encode(encoding))
    return path


def json_lines(texts, label):
    return [json.dumps({"text": text, "label": label}) for text in texts]


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    folder = tmp_path_factory.mktemp("network")
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(unk_token="?"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    words.train_from_iterator(PLAIN + MARKED, tokenizers.trainers.WordLevelTrainer(special_tokens=["<end>"]))
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, eos_token="<end>").save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"vocab_size": words.get_vocab_size(), "n_embd": 64, "n_layer": 1, "n_head": 2}
    config = transformers.GPT2Config(**sizes, bos_token_id=0, eos_token_id=0)
    transformers.GPT2LMHeadModel(config).save_pretrained(folder)
    return str(folder)


def test_a_mark_is_caught_and_its_absence_is_not():
    caught = research.evaluate(MARKED, PLAIN, detectors=["tf-idf"]).detections["tf-idf"]
    assert caught.accuracy.low > 0.85 and caught.auc > 0.95 and caught.tested == 160
    for found in research.evaluate(OTHERS, PLAIN, detectors=["length", "tf-idf"]).detections.values():
        assert found.accuracy.low < 0.5 < found.accuracy.high


def test_the_larger_class_earns_a_detector_nothing():
    found = research.evaluate(TEXTS[:20], TEXTS[20:], detectors=["tf-idf"]).detections["tf-idf"]
    assert found.accuracy.low < 0.5 < found.accuracy.high


def test_perplexity_is_what_transformers_reports(network):
    tokens = torch.tensor([[0, *transformers.AutoTokenizer.from_pretrained(network).encode(PLAIN[0])]])
    loss = transformers.AutoModelForCausalLM.from_pretrained(network)(tokens, labels=tokens).loss.item()
    assert judge.perplexities(PLAIN[:1], network, "cpu", Reporter()) == pytest.approx([math.exp(loss)], rel=1e-4)


def test_every_detector_with_a_plot(network, tmp_path, capsys):
    repetitive = ["Voilà " * (3 + n % 5) for n in range(80)]
    data = saved(tmp_path / "set.jsonl", json_lines(repetitive, "cover") + json_lines(PLAIN, "control"))
    plot = tmp_path / "plot.png"
    status, out, _ = run(capsys, data, "--judge", network, "--encoder", network, "--plot", plot, "--json")
    result = json.loads(out)
    assert status == 0 and plot.read_bytes().startswith(b"\x89PNG")
    assert {name: found["tested"] for name, found in result["detections"].items()} == {
        "length": 160, "tf-idf": 160, "perplexity": 160, "transformer": 64,
    }  # fmt: skip
    assert all(found["auc"] > 0.9 for found in result["detections"].values())
    assert result["covers"]["characters"]["value"] == 30
    assert result["covers"]["perplexity"]["high"] < result["controls"]["perplexity"]["low"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_anyones_files_give_what_a_data_set_does(tmp_path, capsys, encoding):
    data = saved(tmp_path / "set.jsonl", json_lines(PLAIN, 0) + json_lines(MARKED, True))
    covers, controls = saved(tmp_path / "a.txt", MARKED, encoding), saved(tmp_path / "b.txt", ["", *PLAIN], encoding)
    expected = run(capsys, data, *QUICK)
    assert expected[0] == 0 and "95% intervals" in expected[1]
    assert run(capsys, covers, "--controls", controls, *QUICK) == expected


def test_human_text_is_cut_to_the_covers_lengths(tmp_path, capsys):
    covers = saved(tmp_path / "a.txt", [f"{one} {other}" for one, other in zip(OTHERS[:30], OTHERS[30:], strict=False)])
    _, out, _ = run(capsys, covers, "--human", saved(tmp_path / "b.txt", PLAIN), "--json", *QUICK)
    lengths = [json.loads(out)[side]["characters"]["value"] for side in ("covers", "controls")]
    assert lengths[0] == pytest.approx(lengths[1], rel=0.08)


@pytest.mark.parametrize(
    ("lines", "options", "reason"),
    [
        (PLAIN, [], "no controls"),
        ([], [], "too few covers: 0"),
        (json_lines(PLAIN, 1) + json_lines(OTHERS[:5], 0), [], "too few controls: 5"),
        (['{"text": "A."}', '{"text": "cut sho'], [], "Line 2 of"),
        (['{"sentence": "A."}'], [], 'no "text"'),
        (json_lines(PLAIN, "spam"), [], 'unknown "label"'),
        ([json.dumps(PLAIN)], [], "JSON list"),
        (json_lines(PLAIN, 1) + json_lines(OTHERS, 0), ["--detectors", "magic"], "The detectors are"),
        (PLAIN, ["--plot", "plot.txt"], ".png"),
        (PLAIN, ["--plot", "absent/plot.png"], "folder that exists"),
    ],
)
def test_refusals_name_their_cause(tmp_path, capsys, lines, options, reason):
    status, out, err = run(capsys, saved(tmp_path / "texts", lines), *options)
    assert (status, out) == (cli.REFUSED, "") and reason in err


def test_a_folder_without_a_model_is_refused(tmp_path):
    assert cause(refusal(research.evaluate, OTHERS, PLAIN, judge=str(tmp_path)))[1] == "judge"


def test_a_missing_package_is_named_with_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert "stegoweb[research]" in str(refusal(research.evaluate, OTHERS, PLAIN))


def test_json_may_hold_any_line_break_but_its_own():
    assert reading.both('{"text": "a\u2028b\\n\\nc"}\n', "") == (["a\u2028b\n\nc"], [])


def test_the_intervals_cover_the_truth_as_often_as_they_say():
    chance, labels = np.random.default_rng(0), np.arange(150) < 50
    accuracies = [intervals.balanced_accuracy(chance.random(150) < 0.8, labels) for _ in range(400)]
    medians = [intervals.median(chance.exponential(size=60)) for _ in range(400)]
    assert 0.92 < np.mean([each.low <= 0.8 <= each.high for each in accuracies]) < 0.99
    assert 0.92 < np.mean([each.low <= math.log(2) <= each.high for each in medians]) < 0.99
