"""The STBS paper's experiments on three corpora: both modes, and a coder that ignores transition probability."""

import statistics
import time
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

import stego
from benchmarks import plots
from benchmarks.measure import table
from stego.methods.stbs.markov import REST
from stego.methods.stbs.model import StbsModel
from stego.methods.stbs.training import build as markov
from stego.methods.stbs.wording import is_word, split
from stego.options import Options
from stego.progress import Reporter
from stego.research import covers
from stego.store.file import ModelFile
from stego.training import Corpus, detection, read_corpus

CORPORA = {"Film reviews": ["movie_reviews"], "Tweets": ["twitter_samples"], "News": ["reuters", "abc"]}
COVERS = 80
SECRET_BYTES = 25
ENVELOPE_BYTES = 17
DETECTED_CHARACTERS = 230  # of each text, so that the rows compare and the held-out tweets suffice
BITS = (1, 2, 3, 4)


class Result(NamedTuple):
    mode: str
    bits: int | None
    perplexity: float
    spread: float  # the perplexity's standard deviation
    detection: float  # per cent
    milliseconds: float  # for 50 words, with the check of each cover
    rate: float  # per cent, with the serial
    serial: int  # characters


def blind(model: StbsModel) -> StbsModel:
    """The same branches under arbitrary counts, so that any 2^b of them are as good as any others."""
    counts = np.random.default_rng(0).integers(1, 1000, len(model.chain.diagram.counts), np.uint16)
    return StbsModel(ModelFile(model.file.settings, model.file.tensors | {"counts": counts}))


def draft(model: StbsModel, options: Options) -> stego.Hidden:
    keywords = {"bits": options.bits, "optimal": options.optimal, "candidates": options.candidates}
    return covers.of_random_bytes(model, SECRET_BYTES + ENVELOPE_BYTES, **keywords)


def perplexity(model: StbsModel, text: str) -> float:
    """Per word, under the corpus's own chain."""
    words = split(text)
    path = model.chain.trace(REST, model.wording.symbols(words))
    return float(2 ** (-np.log2(model.chain.probabilities(REST, path)).sum() / sum(map(is_word, words))))


def row(human: list[str], model: StbsModel, label: str, writer: StbsModel, options: Options) -> Result:
    draft(writer, options)
    started = time.process_time()
    drafts = [draft(writer, options) for _ in range(COVERS)]
    seconds = time.process_time() - started
    texts = [made.text for made in drafts]
    serials = sum(len((made.serial or "").replace("-", "")) for made in drafts)
    beginnings = [text[:DETECTED_CHARACTERS] for text in texts[: len(human)]]
    perplexities = [perplexity(model, text) for text in texts]
    return Result(
        label,
        options.bits,
        statistics.mean(perplexities),
        statistics.stdev(perplexities),
        100 * detection.accuracy(human, beginnings),
        1000 * 50 * seconds / sum(len(text.split()) for text in texts),
        100 * 8 * SECRET_BYTES * COVERS / (7 * (sum(map(len, texts)) + serials)),
        serials // COVERS,
    )


def experiments(title: str, corpus: Corpus, model: StbsModel) -> list[Result]:
    baseline = blind(model)
    passages = detection.human_passages(corpus.split()[1], [int(1.1 * DETECTED_CHARACTERS)] * COVERS)
    human = [passage[:DETECTED_CHARACTERS] for passage in passages]
    cases = [
        ("default", model, Options()),
        *(("text carries", model, Options(bits=bits)) for bits in BITS),
        *(("optimal", model, Options(bits=bits, optimal=True)) for bits in BITS),
        *(("ignoring probability", baseline, Options(bits=bits, candidates=1)) for bits in BITS),
    ]
    detected = f"TF-IDF detection, % ({2 * len(human)} texts, first {DETECTED_CHARACTERS} characters)"
    columns = ["mode", "b", "perplexity", "±", detected, "ms per 50 words", "rate with serial, %", "serial's length"]
    heading = f"STBS beside its paper: {title.lower()}, {COVERS} covers of {SECRET_BYTES} random bytes"
    results = [row(human, model, *case) for case in cases]
    table(heading, columns, (result._replace(bits=result.bits or "") for result in results))
    return results


def plot(by_corpus: dict[str, list[Result]]) -> None:
    """The figures that do not depend on the machine. The default has no b, so it is a level line."""
    measures = {"perplexity": "word perplexity", "detection": "detected, %", "rate": "rate with serial, %"}
    figure = Figure((10, 7.5), layout="constrained")
    grid = figure.subplots(len(measures), len(by_corpus), sharex=True, sharey="row", squeeze=False)
    for column, (title, (default, *others)) in zip(grid.T, by_corpus.items(), strict=True):
        for axes, measure in zip(column, measures, strict=True):
            axes.axhline(getattr(default, measure), color="black", linestyle="--", label=default.mode)
            for mode in dict.fromkeys(result.mode for result in others):
                values = [getattr(result, measure) for result in others if result.mode == mode]
                axes.plot(BITS, values, marker="o", label=mode)
        column[0].set(title=title, yscale="log")
        column[-1].set(xlabel="b, bits for each word", xticks=BITS)
    for axes, label in zip(grid[:, 0], measures.values(), strict=True):
        axes.set(ylabel=label)
    grid[0, 0].legend(fontsize=8)
    plots.save(figure, "stbs-paper")


def main() -> None:
    results = {}
    for title, names in CORPORA.items():
        corpus = read_corpus([f"nltk:{name}" for name in names])
        results[title] = experiments(title, corpus, StbsModel(markov.build(corpus, title, Reporter())))
    plot(results)


if __name__ == "__main__":
    main()
