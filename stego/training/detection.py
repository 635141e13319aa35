"""The quick detector: how often a TF-IDF classifier tells a model's covers from held-out human text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from stego.corpus.passages import human_passages
from stego.corpus.reading import Corpus
from stego.methods.base import Model
from stego.progress import Reporter
from stego.writing.sampling import EVERYDAY_BYTES, everyday_cover

FOLDS, BLOCKS = 5, 20
QUICK_TEXTS = 150
FEWEST_TEXTS = 30  # below this the figure would be noise


def labels(controls: Sequence[str], covers: Sequence[str]) -> np.ndarray:
    """For the controls and then the covers: whether each is a cover."""
    return np.arange(len(controls) + len(covers)) >= len(controls)


def folds(labels: np.ndarray) -> np.ndarray:
    """Neighbours stay together, or a classifier would learn one scene's names and score well on human text alone."""
    return np.concatenate([np.arange(count) * BLOCKS // count % FOLDS for count in np.bincount(labels)])


def cross_validated(classifier: Any, samples: Any, labels: np.ndarray) -> np.ndarray:
    """Each sample's score, above zero for a cover, from the classifier as trained on the other folds."""
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    split = PredefinedSplit(folds(labels))
    return cross_val_predict(classifier, samples, labels, cv=split, method="decision_function")


def tf_idf(texts: Sequence[str], labels: np.ndarray) -> np.ndarray:
    """The scores of a classifier that sees words and characters, but not case."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline, make_union

    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]", sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), min_df=2, sublinear_tf=True),
    )
    regression = LogisticRegression(C=10, class_weight="balanced", solver="liblinear", random_state=0)
    return cross_validated(make_pipeline(features, regression), texts, labels)


def accuracy(human: Sequence[str], covers: Sequence[str]) -> float:
    """0.5 is chance."""
    is_cover = labels(human, covers)
    return float(((tf_idf([*human, *covers], is_cover) > 0) == is_cover).mean())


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
