"""The STBS paper's experiments on one corpus: both modes, and a coder that ignores transition probability."""

import statistics
import time

import numpy as np

from benchmarks.measure import table
from stego.envelope import SALT_BYTES, TAG_BYTES, Keys
from stego.methods.base import Draft, Options
from stego.methods.stbs import StbsModel
from stego.methods.stbs.markov import REST
from stego.methods.stbs.wording import is_word, split
from stego.progress import Reporter
from stego.randomness import chance
from stego.store.file import ModelFile
from stego.training import Corpus, detection

COVERS = 80
SECRET_BYTES = 25
DETECTED_CHARACTERS = 230  # of each text, so that the rows compare and the held-out tweets suffice
BITS = (1, 2, 3, 4)


def blind(model: StbsModel) -> StbsModel:
    """The same branches under arbitrary counts, so that any 2^b of them are as good as any others."""
    counts = np.random.default_rng(0).integers(1, 1000, len(model.chain.diagram.counts), np.uint16)
    return StbsModel(ModelFile(model.file.settings, model.file.tensors | {"counts": counts}))


def draft(model: StbsModel, options: Options) -> Draft:
    keys = Keys(*map(chance.randbytes, (SALT_BYTES, 32, 3, 32)))
    return model.write(keys, chance.randbytes(1 + SECRET_BYTES + TAG_BYTES), options, Reporter())


def perplexity(model: StbsModel, text: str) -> float:
    """Per word, under the corpus's own chain."""
    words = split(text)
    path = model.chain.trace(REST, model.wording.symbols(words))
    return float(2 ** (-np.log2(model.chain.probabilities(REST, path)).sum() / sum(map(is_word, words))))


def row(human: list[str], model: StbsModel, label: str, writer: StbsModel, options: Options) -> list[object]:
    draft(writer, options)
    started = time.process_time()
    drafts = [draft(writer, options) for _ in range(COVERS)]
    seconds = time.process_time() - started
    texts = [made.text for made in drafts]
    serials = sum(len((made.serial or "").replace("-", "")) for made in drafts)
    beginnings = [text[:DETECTED_CHARACTERS] for text in texts[: len(human)]]
    perplexities = [perplexity(model, text) for text in texts]
    return [
        label,
        options.bits or "",
        f"{statistics.mean(perplexities):.1f} ± {statistics.stdev(perplexities):.1f}",
        f"{detection.accuracy(human, beginnings):.0%}",
        1000 * 50 * seconds / sum(len(text.split()) for text in texts),
        f"{8 * SECRET_BYTES * COVERS / (7 * (sum(map(len, texts)) + serials)):.1%}",
        serials // COVERS,
    ]


def experiments(title: str, corpus: Corpus, model: StbsModel) -> None:
    baseline = blind(model)
    passages = detection.human_passages(corpus.split()[1], [int(1.1 * DETECTED_CHARACTERS)] * COVERS)
    human = [passage[:DETECTED_CHARACTERS] for passage in passages]
    cases = [
        ("default, best of 60", model, Options()),
        *(("text carries, best of 60", model, Options(bits=bits)) for bits in BITS),
        *(("optimal", model, Options(bits=bits, optimal=True)) for bits in BITS),
        *(("ignoring probability", baseline, Options(bits=bits, candidates=1)) for bits in BITS),
    ]
    detected = f"TF-IDF detection ({2 * len(human)} texts, first {DETECTED_CHARACTERS} characters)"
    columns = ["mode", "b", "perplexity", detected, "ms per 50 words", "rate with serial", "serial's length"]
    heading = f"STBS beside its paper: {title.lower()}, {COVERS} covers of {SECRET_BYTES} random bytes"
    table(heading, columns, (row(human, model, *case) for case in cases))
