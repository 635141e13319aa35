"""How covers of everyday messages read, and how often detectors tell them from other text.

python -m benchmarks.detection [MODEL ...] [--count N] [--seed S]. The work is that of `stego dataset` and
`stego evaluate`. The pretrained model takes seconds a cover.
"""

import argparse
from collections.abc import Iterator

from benchmarks import chat, inputs, llm_covers, plots
from benchmarks.measure import table
from stego import research
from stego.corpus.passages import human_passages
from stego.research import plotting
from stego.research.evaluation import DETECTORS, passages_like
from stego.research.intervals import Estimate
from stego.research.rows import CONTROL, COVER
from stego.store.registry import BUNDLED
from stego.training import read_corpus

COUNTS = {"everyday": 300, "everyday-stbs": 300, "gutenberg": 300, "reviews": 300, llm_covers.MODEL: 60}
NLTK_CORPORA = {"gutenberg": "nltk:gutenberg", "reviews": "nltk:movie_reviews"}
SEED = 2027  # no default was chosen by looking at its covers
HELD_OUT, PLAIN = "held-out corpus", "plain samples"
QUICK = ("length", "tf-idf")


def written(model: str, count: int, seed: int, **options: object) -> tuple[list[str], list[str]]:
    """The covers and their plain samples."""
    rows = list(research.dataset(count, seed, model=model, payload_bytes=inputs.everyday_payloads(), **options))
    return [row.text for row in rows if row.label == COVER], [row.text for row in rows if row.label == CONTROL]


def comparisons(model: str, count: int, seed: int) -> Iterator[tuple[str, list[str], list[str]]]:
    """What the covers are set against, the covers, and the controls."""
    covers, plain = written(model, count, seed)
    if model in NLTK_CORPORA:
        held_out = read_corpus(NLTK_CORPORA[model]).split()[1]
        yield HELD_OUT, covers, human_passages(held_out, [len(cover) for cover in covers])
        return
    if model.startswith("everyday"):
        yield HELD_OUT, covers, passages_like(covers, chat.everyday_held_out())
    yield "people's chat", covers, passages_like(covers, chat.messages())
    yield PLAIN, covers, plain


def checks(count: int, seed: int) -> Iterator[list[object]]:
    """That TF-IDF catches a bad cover, and finds nothing where there is nothing."""
    covers, _ = written("everyday", count, seed, controls=False, candidates=1)
    fixed, plain = written("everyday", count, seed, bits=1, candidates=1)
    held_out = chat.everyday_held_out()
    cases = {
        "the paper's coder, against plain samples": (fixed, plain),
        "one candidate, against the held-out corpus": (covers, passages_like(covers, held_out)),
        "half the held-out corpus, against the other": [passages_like(covers, held_out[at::2]) for at in (0, 1)],
    }
    for label, pair in cases.items():
        yield [label, shown(research.evaluate(*pair, detectors=["tf-idf"]).detections["tf-idf"].accuracy, 100)]


def shown(estimate: Estimate | None, scale: int = 1) -> str:
    if estimate is None:
        return ""
    value, low, high = (round(scale * each) for each in (estimate.value, estimate.low, estimate.high))
    return f"{value} ({low}–{high})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=[*COUNTS, "checks"])
    parser.add_argument("--count", type=int)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--detectors", nargs="+", default=list(DETECTORS))
    call = parser.parse_args()

    def rows() -> Iterator[list[object]]:
        for model in (name for name in call.models if name != "checks"):
            for against, covers, controls in comparisons(model, call.count or COUNTS.get(model, 60), call.seed):
                # The networks take minutes, so they run on one comparison for each model.
                is_closest = against == (HELD_OUT if model in BUNDLED else PLAIN)
                chosen = [name for name in call.detectors if is_closest or name in QUICK]
                result = research.evaluate(covers, controls, detectors=chosen)
                if (model, against) == ("everyday", HELD_OUT) and len(result.detections) == len(DETECTORS):
                    plots.save(plotting.figure(result), "detection")
                counts = f"{result.covers.count}, {result.controls.count}"
                medians = result.covers.characters, result.covers.perplexity, result.controls.perplexity
                accuracies = (
                    shown(result.detections[name].accuracy, 100) if name in chosen else "" for name in call.detectors
                )
                yield [model, against, counts, *map(shown, medians), *accuracies]

    columns = ["model", "against", "covers, controls", "characters", "perplexity", "controls' perplexity"]
    table("Covers and detection: medians, and accuracy in per cent", [*columns, *call.detectors], rows())
    if "checks" in call.models:
        table("Checks on the detector", ["texts", "TF-IDF, %"], checks(call.count or COUNTS["everyday"], call.seed))


if __name__ == "__main__":
    main()
