"""The quick detector: how often a TF-IDF classifier tells a model's covers from held-out human text."""

from collections.abc import Sequence

import numpy as np

from stego.corpus.passages import human_passages
from stego.corpus.reading import Corpus
from stego.methods.base import Model
from stego.progress import Reporter
from stego.writing.sampling import EVERYDAY_BYTES, everyday_cover

FOLDS, BLOCKS = 5, 20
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


def of_model(model: Model, corpus: Corpus, report: Reporter) -> float | None:
    """The accuracy on default covers, or None if too little text was held out to tell."""
    held_out = corpus.split()[1]
    room = sum(len(sentence) for paragraph in held_out for sentence in paragraph)
    count = min(QUICK_TEXTS, int(room / (2 * EVERYDAY_BYTES * model.characters_per_byte)))
    if count < FEWEST_TEXTS:
        return None
    written = [everyday_cover(model) for _ in report.over("Measuring detection", range(count))]
    human = human_passages(held_out, [len(text) for text in written])
    return round(accuracy(human, written[: len(human)]), 3) if len(human) >= FEWEST_TEXTS else None
