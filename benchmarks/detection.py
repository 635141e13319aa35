"""How often three detectors tell covers from human text, and from plain samples of the same model.

python -m benchmarks.detection [METHOD ...]. The pretrained model's texts take half an hour, and are kept for next time.
"""

import json
import math
import sys
from collections.abc import Callable, Iterator

import numpy as np

import stego
from benchmarks import inputs, llm_covers, plots
from benchmarks.detectors import DETECTORS
from benchmarks.measure import table
from stego.methods.base import Coding
from stego.training import detection, read_corpus
from stego.writing.sampling import everyday_cover

COUNT = 500
# `everyday` learnt from a model's text, so the models that learnt from people's are the ones set against it.
MODELS = {"clls": "gutenberg", "stbs": "reviews", "llm": llm_covers.MODEL}
# The pretrained model's own training text is not at hand, so modern prose stands in for it.
HUMAN = {"clls": "gutenberg", "stbs": "movie_reviews", "llm": "movie_reviews"}

Pair = tuple[str, list[str], list[str]]


def kept(name: str, make: Callable[[], list[str]]) -> list[str]:
    path = plots.CACHE / f"{name}.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(make()))
    return json.loads(path.read_text())


def cut_like(texts: list[str], lengths: list[int]) -> list[str]:
    """To the last whole word within each length, so that length tells a detector nothing."""
    return [(text + " ")[: length + 1].rpartition(" ")[0] for text, length in zip(texts, lengths, strict=True)]


def matched(label: str, others: list[str], covers: list[str]) -> Pair:
    """Both sides cut alike, each pair to less than its shorter text, so that neither side keeps its last full stop."""
    lengths = [min(len(one), len(other)) - 10 for one, other in zip(others, covers, strict=True)]
    return label, cut_like(others, lengths), cut_like(covers, lengths)


def pairs(method: str) -> Iterator[Pair]:
    model = stego.load_model(MODELS[method])
    learned, held_out = read_corpus(f"nltk:{HUMAN[method]}").split()

    def against_human(label: str, covers: list[str]) -> Pair:
        source = held_out + learned if method == "llm" else held_out
        return label, detection.human_passages(source, [len(text) for text in covers]), covers

    def written(candidates: int | None = None, bits: int = 0) -> list[str]:
        return [everyday_cover(model, candidates, Coding(bits)) for _ in range(COUNT)]

    if method == "llm":
        covers = kept(f"{model.id}-format-2-covers", lambda: llm_covers.covers(COUNT))
        plain = kept(f"{model.id}-format-2-plain", lambda: llm_covers.plain_samples([len(text) for text in covers]))
    else:
        covers = [stego.hide(message, inputs.PASSPHRASE, model=model).text for message in inputs.everyday(COUNT)]
        plain = written(candidates=1)  # random bits through the arithmetic coder, and no choosing
    yield against_human("human text", covers)
    yield matched("plain sampling", plain, covers)
    if method == "clls":
        fixed = written(bits=1)
        human = detection.human_passages(held_out, [len(text) for text in covers])
        yield matched("human text, with the paper's coder", human, fixed[: len(human)])
    if method != "llm":
        yield against_human(
            "(control: training text, not covers)", detection.human_passages(learned, [*map(len, covers)])
        )


def balanced_accuracy(right: np.ndarray, is_cover: np.ndarray) -> str:
    """The mean of both classes' accuracy, with a 95% interval that takes texts as independent."""
    sides = right[is_cover], right[~is_cover]
    error = math.sqrt(sum(side.var() / len(side) for side in sides)) / 2
    return f"{50 * sum(side.mean() for side in sides):.0f}% ± {196 * error:.0f}"


def main() -> None:
    def rows() -> Iterator[list[object]]:
        for method in sys.argv[1:] or HUMAN:
            for label, others, covers in pairs(method):
                scores = (balanced_accuracy(*detector(others, covers)) for detector in DETECTORS.values())
                yield [method, label, f"{len(covers)}, {len(others)}", *scores]

    table("Detection: 50% is chance", ["method", "against", "covers, others", *DETECTORS], rows())


if __name__ == "__main__":
    main()
