"""The quick detector: how often a TF-IDF classifier tells a model's covers from held-out human text."""

import bisect
import itertools
import random
from collections.abc import Sequence

import numpy as np

from stego.corpus.prose import plain_words
from stego.corpus.reading import Corpus, Paragraph
from stego.envelope import SALT_BYTES, Keys
from stego.methods.base import Model, Options
from stego.methods.clls.training.lexicon import sentence_starts
from stego.progress import Reporter
from stego.randomness import chance
from stego.text.canonical import spell

FOLDS, BLOCKS = 5, 20
TOLERANCE = 0.08  # between a passage's length and a cover's
EVERYDAY_BYTES = 34  # 80 characters, compressed and sealed
QUICK_TEXTS = 150
FEWEST_TEXTS = 30  # below this the figure would be noise


def folds(count: int) -> np.ndarray:
    """Neighbours stay together, or a classifier would learn one scene's names and score well on human text alone."""
    return np.arange(count) * BLOCKS // count % FOLDS


def verdicts(human: Sequence[str], covers: Sequence[str]) -> np.ndarray:
    """For each text, whether a classifier trained on the others was right. It sees words and characters, not case."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import PredefinedSplit, cross_val_predict
    from sklearn.pipeline import make_pipeline, make_union

    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]", sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), min_df=2, sublinear_tf=True),
    )
    labels = np.array([0] * len(human) + [1] * len(covers))
    classifier = make_pipeline(features, LogisticRegression(C=10, class_weight="balanced", solver="liblinear"))
    split = PredefinedSplit(np.concatenate((folds(len(human)), folds(len(covers)))))
    return np.asarray(cross_val_predict(classifier, [*human, *covers], labels, cv=split) == labels)


def accuracy(human: Sequence[str], covers: Sequence[str]) -> float:
    """0.5 is chance."""
    return float(verdicts(human, covers).mean())


def human_passages(paragraphs: Sequence[Paragraph], lengths: Sequence[int], seed: int = 0) -> list[str]:
    """Runs of whole sentences, in the corpus's order, one near each length while they last. None overlap.

    They are cleaned as training text is, so that a classifier cannot win on a dash or a digit.
    """
    sentences: list[str | None] = []
    for words in filter(None, map(plain_words, paragraphs)):
        cuts = sorted({0, *sentence_starts(words), len(words)})
        sentences += [spell(words[start:end]) for start, end in itertools.pairwise(cuts)]
    firsts = [at for at, sentence in enumerate(sentences) if sentence and sentence[0].isalpha()]
    random.Random(seed).shuffle(firsts)
    waiting, passages = sorted(lengths), {}
    for first in firsts:
        text = ""
        for last in range(first, len(sentences)):
            if not waiting or sentences[last] is None or len(text) > waiting[-1]:
                break
            text = f"{text} {sentences[last]}".lstrip()
            nearest = bisect.bisect_left(waiting, (1 - TOLERANCE) * len(text))
            if nearest < len(waiting) and waiting[nearest] <= (1 + TOLERANCE) * len(text):
                del waiting[
                    min(
                        bisect.bisect_left(waiting, len(text)),
                        bisect.bisect_right(waiting, (1 + TOLERANCE) * len(text)) - 1,
                    )
                ]
                sentences[first : last + 1] = [None] * (last + 1 - first)
                passages[first] = text
                break
    return [passages[first] for first in sorted(passages)]


def covers(model: Model, count: int, options: Options, report: Reporter) -> list[str]:
    """Covers of an everyday size. A sealed secret is random bytes to a method, so no key need be derived."""
    texts = []
    for done in range(count):
        report("Measuring detection", done / count)
        keys = Keys(*map(chance.randbytes, (SALT_BYTES, 32, 3, 32)))
        texts.append(model.write(keys, chance.randbytes(EVERYDAY_BYTES), options, Reporter()).text)
    return texts


def of_model(model: Model, corpus: Corpus, report: Reporter) -> float | None:
    """The accuracy on default covers, or None if too little text was held out to tell."""
    held_out = corpus.split()[1]
    room = sum(len(sentence) for paragraph in held_out for sentence in paragraph)
    count = min(QUICK_TEXTS, int(room / (2 * EVERYDAY_BYTES * model.characters_per_byte)))
    if count < FEWEST_TEXTS:
        return None
    written = covers(model, count, Options(), report)
    human = human_passages(held_out, [len(text) for text in written])
    return round(accuracy(human, written[: len(human)]), 3) if len(human) >= FEWEST_TEXTS else None
