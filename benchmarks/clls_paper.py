"""The experiments of the CLLS paper, with both coders."""

import statistics
import time

import numpy as np
from matplotlib.figure import Figure

import stego
from benchmarks import inputs, plots
from benchmarks.measure import one_core, table
from stego import training
from stego.methods.base import Coding
from stego.research import covers
from stego.writing.sampling import everyday_cover

CODERS = {"arithmetic": None, "the paper's, 1 bit": 1}
PAPER_SECONDS = {128: 0.642, 256: 0.822}
PAPER_RATES = {128: "12.56%", 256: "12.59%"}
SIZES = range(10, 101, 10)
SECRETS = 20
TIMED_COVERS = 200
RATE_SECRETS = 10
HISTOGRAM_SECRETS = 100
PAYLOAD_BYTES = 45


def small_model() -> stego.Model:
    """The paper's 128 units and hyperparameters, for one epoch of its twelve."""
    path = plots.CACHE / "paper-128.safetensors"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        training.train(training.read_corpus("nltk:gutenberg"), path, preset="paper-128", epochs=1)
    return stego.load_model(path)


def drafts(model: stego.Model, count: int, candidates: int, bits: int | None) -> list[stego.Hidden]:
    return [covers.of_random_bytes(model, PAYLOAD_BYTES, candidates=candidates, bits=bits) for _ in range(count)]


def speed_and_rate(units: int, model: stego.Model, coder: str, passages: list[str]) -> list[object]:
    coding = Coding(CODERS[coder] or 0)
    everyday_cover(model, 1, coding)
    with one_core():
        started = time.perf_counter()
        words = sum(len(everyday_cover(model, 1, coding).split()) for _ in range(TIMED_COVERS))
        seconds = 50 * (time.perf_counter() - started) / words

    def rate(secrets: list) -> str:
        hides = (stego.hide(secret, inputs.PASSPHRASE, model=model, bits=CODERS[coder]) for secret in secrets)
        return f"{statistics.mean(hidden.embedding_rate for hidden in hides):.1%}"

    noise = [inputs.random_bytes(255, seed) for seed in range(RATE_SECRETS // 2)]
    return [units, coder, f"{seconds:.4f}", PAPER_SECONDS[units], rate(noise), rate(passages), PAPER_RATES[units]]


def main() -> None:
    models, passages = (
        {128: small_model(), 256: stego.load_model("gutenberg")},
        inputs.passages("gutenberg", RATE_SECRETS, 230),
    )
    cases = [(units, model, coder) for units, model in models.items() for coder in CODERS]
    columns = ["units", "coder", "s per 50 words", "paper", "rate, random bytes", "rate, Gutenberg", "paper"]
    table("CLLS beside its paper", columns, (speed_and_rate(*case, passages) for case in cases))

    figure = Figure((10, 3.6), layout="constrained")
    curves, histogram = figure.subplots(1, 2)
    rows = []
    for units, model, coder in cases:
        best = [[draft.perplexity for draft in drafts(model, SECRETS, n, CODERS[coder])] for n in SIZES]
        rows.append([units, coder, *np.mean(best, 1).tolist()])
        curves.plot(SIZES, rows[-1][2:], marker="o", label=f"{units} units, {coder}")
    table("Mean word perplexity of the winner, by the number of candidates", ["units", "coder", *map(str, SIZES)], rows)
    winners = [
        [draft.winner for draft in drafts(models[256], HISTOGRAM_SECRETS, 100, bits)] for bits in CODERS.values()
    ]
    counts = histogram.hist(winners, range(0, 101, 10), label=list(CODERS))[0].astype(int).tolist()
    bins = [f"{low + 1}–{low + 10}" for low in range(0, 100, 10)]
    table("The winner's index among 100", ["coder", *bins], ([c, *row] for c, row in zip(CODERS, counts, strict=True)))
    curves.set(xlabel="candidates", ylabel="word perplexity of the winner", ylim=0)
    histogram.set(xlabel="the winner's index among 100", ylabel="secrets")
    curves.legend(fontsize=8)
    histogram.legend(fontsize=8)
    plots.save(figure, "clls-candidates")


if __name__ == "__main__":
    main()
