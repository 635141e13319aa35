"""How well the detectors tell covers from controls."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from stego import arguments, extras
from stego.backends import devices
from stego.corpus.passages import human_passages
from stego.errors import InputError, LimitError
from stego.progress import Callback, Reporter
from stego.research import intervals
from stego.research.detectors import threshold, transformer
from stego.research.intervals import Estimate
from stego.research.judge import perplexities
from stego.training import detection

# Each detector, and the packages that it needs.
DETECTORS = {
    "length": ("sklearn",),
    "tf-idf": ("sklearn",),
    "perplexity": ("sklearn", "torch", "transformers"),
    "transformer": ("sklearn", "torch", "transformers"),
}
JUDGE = "openai-community/gpt2"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FEWEST_TEXTS = detection.BLOCKS  # of each kind
MOST_TEXTS = 100_000


@dataclass(frozen=True)
class Side:
    """The covers, or the controls. The figures are medians."""

    count: int
    characters: Estimate
    perplexity: Estimate | None  # per token under the judge, if that detector ran


@dataclass(frozen=True)
class Detection:
    accuracy: Estimate  # 0.5 is chance
    auc: float
    tested: int
    curve: tuple[np.ndarray, np.ndarray] = field(repr=False, compare=False)  # false and true positive rates


@dataclass(frozen=True)
class Evaluation:
    covers: Side
    controls: Side
    detections: dict[str, Detection]

    def as_dict(self) -> dict[str, Any]:
        """Plain values for JSON, without the curves."""
        values = asdict(self)
        for found in values["detections"].values():
            del found["curve"]
        return values


def evaluate(
    covers: Sequence[str],
    controls: Sequence[str],
    *,
    detectors: Collection[str] = tuple(DETECTORS),
    judge: str = JUDGE,
    encoder: str = ENCODER,
    device: str | None = None,
    progress: Callback | None = None,
) -> Evaluation:
    """Each detector is tested on texts that it did not learn from. See docs/research.md."""
    _check_texts(covers, "covers")
    _check_texts(controls, "controls")
    require(detectors)
    arguments.progress(progress)
    report, device = Reporter(progress), devices.checked(device).removeprefix("torch:")
    texts, labels = [*controls, *covers], detection.labels(controls, covers)
    lengths = np.array([len(text) for text in texts])
    judged = perplexities(texts, judge, device, report) if "perplexity" in detectors else None

    def scores(name: str) -> np.ndarray:
        report(f"Detecting by {name}")
        if name == "tf-idf":
            return detection.tf_idf(texts, labels)
        if name == "transformer":
            return transformer(texts, labels, encoder, device, report)
        return threshold(judged if name == "perplexity" and judged is not None else lengths, labels)

    def side(rows: np.ndarray) -> Side:
        perplexity = None if judged is None else intervals.median(judged[rows])
        return Side(int(rows.sum()), intervals.median(lengths[rows]), perplexity)

    detections = {name: _detection(scores(name), labels) for name in DETECTORS if name in detectors}
    return Evaluation(side(labels), side(~labels), detections)


def passages_like(covers: Sequence[str], writing: Sequence[str]) -> list[str]:
    """Controls from people's messages or paragraphs: runs of their sentences as long as the covers, while they last."""
    return human_passages([[text] for text in writing], [len(cover) for cover in covers])


def require(detectors: Collection[str]) -> None:
    if not set(detectors) <= set(DETECTORS):
        raise InputError(f"The detectors are {', '.join(DETECTORS)}.", field="detectors")
    needed = dict.fromkeys(module for name in ("length", *detectors) for module in DETECTORS[name])
    extras.require("Evaluating", *needed, extra="research")


def _check_texts(texts: Sequence[str], kind: str) -> None:
    if isinstance(texts, str) or not all(isinstance(text, str) and text.strip() for text in texts):
        raise InputError(f"Give the {kind} as a list of texts, none of them blank.", field=kind)
    if len(texts) < FEWEST_TEXTS:
        advice = f"A detector needs {FEWEST_TEXTS} at the very least, and a few hundred for a useful figure."
        raise InputError(f"There are too few {kind}: {len(texts)}. {advice}", field=kind)
    if len(texts) > MOST_TEXTS:
        raise LimitError(f"Give at most {MOST_TEXTS:,} {kind}.", field=kind)


def _detection(scores: np.ndarray, labels: np.ndarray) -> Detection:
    from sklearn.metrics import auc, roc_curve

    is_tested = ~np.isnan(scores)
    scores, labels = scores[is_tested], labels[is_tested]
    false_alarms, hits, _ = roc_curve(labels, scores)
    accuracy = intervals.balanced_accuracy((scores > 0) == labels, labels)
    return Detection(accuracy, float(auc(false_alarms, hits)), len(labels), (false_alarms, hits))
