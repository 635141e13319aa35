"""Fit the weights by which the everyday models choose sentences. See stego/writing/guide.py.

    python scripts/bundle_guide.py CORPUS OUTPUT

CORPUS has one message to a line or to a paragraph. This is moment matching: choose covers under the present weights,
see how often they have each feature, and take a Newton step towards the corpus's figures. It consults no detector and
no judge. A reveal does not need the result, so the bundled file may be replaced.
"""

import random
import re
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy.linalg
import scipy.sparse

import stego
from stego.backends import devices
from stego.formats import coder
from stego.formats.v2.bits import STREAM_BYTES, agreed
from stego.formats.v2.text import LONGEST_SENTENCE
from stego.methods.base import Coding, Lane
from stego.progress import Reporter
from stego.randomness import rng
from stego.store.file import ModelFile, from_lines
from stego.writing import choosing, guide
from stego.writing.growing import Cover, Writer


class Aim(NamedTuple):
    characters: int  # the mean length of a cover of PAYLOAD_BYTES
    rarity: float  # rare phrases, as a share of the corpus's own rate. Fewer read better, but stand out more
    ridge: float  # the larger, the more the words may stray from their rates in the corpus


AIMS = {"everyday": Aim(355, 0.76, 4e-4), "everyday-stbs": Aim(354, 0.75, 2e-4)}
PAYLOAD_BYTES = 41  # the median of the benchmarks' everyday messages
HELD_OUT_ONE_IN = 100  # messages, which are left for measuring
FEWEST_WORDS, FEWEST_PAIRS = 300, 2000  # times in the corpus, to be given a weight
FEWEST_TRIPLES = 3  # times in the corpus, not to be rare
POOL_BATCHES, POOL_LANES, POOL_SENTENCES = 200, 100, 6
STEPS, COVERS = 14, 350
STEP_SIZE, DAMPING = 1.5, 2e-5
RARITY, CHARACTERS, BITS = -3, -2, -1  # the last columns, as in guide.MEASURES


def sentences(messages: list[str]) -> list[str]:
    return [sentence for message in messages for sentence in re.split(r"(?<=[.!?]) ", message)]


class Features:
    """The corpus's common words and pairs, its table of phrases, and how often it has each feature."""

    def __init__(self, counts: Counter[bytes], unseen: list[str]) -> None:
        """The corpus's own rate of rare phrases must come from sentences that were not counted."""
        words, pairs, triples = ([phrase for phrase in counts if phrase.count(b" ") == spaces] for spaces in range(3))
        is_set = np.zeros(guide.TABLE_BITS, bool)
        is_set[[guide.place(phrase) for phrase in pairs]] = True
        is_set[[guide.place(phrase) for phrase in triples if counts[phrase] >= FEWEST_TRIPLES]] = True
        self.table = np.packbits(is_set, bitorder="little").tobytes()
        self.listed = sorted(word for word in words if counts[word] >= FEWEST_WORDS)
        self.listed += sorted(pair for pair in pairs if counts[pair] >= FEWEST_PAIRS)
        characters = sum(counts[word] * (len(word) + word[:1].isalpha()) for word in words)  # a word has a space
        self.rates = np.array([counts[phrase] for phrase in self.listed]) / characters
        self.rarity = per_character(self.of(unseen, [0] * len(unseen)))[RARITY]

    def of(self, spellings: list[str], carried: list[int]) -> scipy.sparse.csr_array:
        """[sentences, features]"""
        columns = {phrase: column for column, phrase in enumerate(self.listed)}
        places, measures = [], []
        for row, (spelling, bits) in enumerate(zip(spellings, carried, strict=True)):
            found = list(guide.phrases(spelling))
            places += [(row, columns[phrase]) for each in found for phrase in each[:2] if phrase in columns]
            rare = sum(guide.rarity(self.table, pair, triple) for _, pair, triple in found)
            measures.append((rare, len(spelling) + 1, bits))
        counts = scipy.sparse.coo_array((np.ones(len(places)), np.array(places).T), (len(spellings), len(columns)))
        return scipy.sparse.hstack([counts, np.array(measures)], format="csr")


def per_character(rows: scipy.sparse.csr_array) -> np.ndarray:
    totals = rows.sum(axis=0)
    return totals / totals[CHARACTERS]


class Sample(NamedTuple):
    spelling: str
    is_first: bool
    surprise: float
    bits: int  # that it carries


def samples(model: stego.Model) -> list[Sample]:
    """Usable sentences, as the model writes them with no choosing."""
    writer, pool = Writer(model, b"", Coding(), LONGEST_SENTENCE, devices.CPU), []
    for _ in range(POOL_BATCHES):
        contexts = [writer.engine.fresh] * POOL_LANES
        for depth in range(POOL_SENTENCES):
            lanes = [Lane(context, rng.randbytes(STREAM_BYTES)) for context in contexts]
            for lane, written in enumerate(writer.engine.write(lanes, Coding())):
                if written and writer.is_usable(written.spelling):
                    carried = max(0, agreed(written.shares).length - model.variant_bits)
                    pool.append(Sample(written.spelling, depth == 0, coder.information(written.shares), carried))
                    contexts[lane] = written.context
    return pool


class Rehearsal(Writer):
    """The real search, on sentences that were sampled beforehand, which is far quicker than running the model."""

    def __init__(self, model: stego.Model, pool: list[Sample]) -> None:
        super().__init__(model, bytes(PAYLOAD_BYTES), Coding(), LONGEST_SENTENCE, devices.CPU)
        self._pool, self.demerits = pool, [0.0] * len(pool)
        self._firsts = [at for at, sample in enumerate(pool) if sample.is_first and sample.bits]
        self._others = [at for at, sample in enumerate(pool) if not sample.is_first and sample.bits]

    def extend(self, choices: list[tuple[Cover, int]]) -> list[Cover]:
        return [self._with_sample(cover) for cover, _ in choices]

    def _with_sample(self, cover: Cover) -> Cover:
        at = random.choice(self._others if cover.before else self._firsts)
        sample = self._pool[at]
        position = min(self._goal, cover.position + sample.bits)
        return Cover(
            context=at,
            before=cover,
            position=position,
            is_complete=position == self._goal,
            surprise=cover.surprise + sample.surprise,
            words=cover.words + sample.spelling.count(" ") + 1,
            penalty=cover.penalty + sample.surprise - (position - cover.position) + self.demerits[at],
        )

    def winner(self) -> list[int]:
        """The places in the pool of a default cover's sentences."""
        covers = self.finish([self.blank()], self.model.info.candidates, Reporter())
        return [step.context for step in covers[choosing.winner(choosing.candidates(covers))].history()]


def fit(model: stego.Model, sampled: list[Sample], features: Features, aim: Aim) -> np.ndarray:
    rehearsal = Rehearsal(model, sampled)
    pool = features.of([sample.spelling for sample in sampled], [sample.bits for sample in sampled])
    usual, products = per_character(pool), (pool.T @ pool).toarray()
    # Features count by how far they exceed the usual for a sentence's length, so that covers of any length compare.
    centring = np.eye(len(usual))
    centring[CHARACTERS] -= usual
    cross = np.outer(products[CHARACTERS], usual)
    covariance = products - cross - cross.T + products[CHARACTERS, CHARACTERS] * np.outer(usual, usual)
    ridge = np.append(np.full(len(features.listed), aim.ridge), np.zeros(len(guide.MEASURES)))
    curvature = scipy.linalg.cho_factor(covariance / pool[:, [CHARACTERS]].sum() + np.diag(ridge + DAMPING))
    weights, history = np.zeros(len(usual)), []
    for step in range(STEPS):
        rehearsal.demerits = (pool @ (centring @ weights)).tolist()
        chosen = pool[[at for _ in range(COVERS) for at in rehearsal.winner()]]
        found, length = per_character(chosen), chosen[:, [CHARACTERS]].sum() / COVERS
        wanted = np.append(features.rates, [aim.rarity * features.rarity, 1, found[BITS] * length / aim.characters])
        weights = weights + STEP_SIZE * scipy.linalg.cho_solve(curvature, found - wanted - ridge * weights / 4)
        history.append(weights)
        print(f"{model.name} {step}: {length:.0f} characters, rarity {found[RARITY] / features.rarity:.2f}", flush=True)
    # Each step is noisy, and the mean of the later ones is less so.
    return np.rint(guide.UNIT * centring @ np.mean(history[STEPS // 2 :], axis=0)).astype(np.int32)


def write(features: Features, weights: dict[str, np.ndarray], output: Path) -> None:
    listed = from_lines(phrase.decode() for phrase in features.listed)
    tensors = weights | {"phrases": listed, "table": np.frombuffer(features.table, np.uint8)}
    ModelFile({"name": "guide", "models": list(weights)}, tensors).write(output)


def main(corpus: Path, output: Path) -> None:
    messages = [line for line in corpus.read_text("utf-8").splitlines() if line.strip()]
    learned = sentences([text for number, text in enumerate(messages) if number % HELD_OUT_ONE_IN > 1])
    counts = Counter(phrase for sentence in learned for each in guide.phrases(sentence) for phrase in each)
    features = Features(counts, sentences(messages[1::HELD_OUT_ONE_IN]))
    models = {stego.load_model(name): aim for name, aim in AIMS.items()}
    write(features, {model.id: fit(model, samples(model), features, aim) for model, aim in models.items()}, output)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
