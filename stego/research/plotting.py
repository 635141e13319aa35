"""A picture of an evaluation."""

from matplotlib.figure import Figure

from stego.research.evaluation import Evaluation


def figure(evaluation: Evaluation) -> Figure:
    """Each detector's accuracy with its interval, beside its ROC curve."""
    drawn = Figure((9, 4), layout="constrained")
    bars, curves = drawn.subplots(1, 2)
    for place, (name, found) in enumerate(evaluation.detections.items()):
        value, low, high = (100 * each for each in (found.accuracy.value, found.accuracy.low, found.accuracy.high))
        bars.plot([low, high], [place, place], color=f"C{place}")
        bars.plot(value, place, "o", color=f"C{place}")
        curves.plot(*found.curve, color=f"C{place}", label=f"{name}, AUC {found.auc:.2f}")
    lowest = min((100 * found.accuracy.low for found in evaluation.detections.values()), default=50)
    bars.axvline(50, color="grey", linestyle="--")
    bars.set(xlim=(min(40, lowest - 2), 102), ylim=(len(evaluation.detections) - 0.5, -0.5))
    bars.set(xlabel="accuracy, % (95% interval; 50 is chance)")
    bars.set_yticks(range(len(evaluation.detections)), list(evaluation.detections))
    curves.plot([0, 1], [0, 1], color="grey", linestyle="--")
    curves.set(xlabel="share of controls flagged", ylabel="share of covers flagged", aspect="equal")
    curves.legend(loc="lower right", fontsize=8)
    drawn.suptitle(f"{evaluation.covers.count:,} covers against {evaluation.controls.count:,} controls")
    for axes in drawn.axes:
        axes.spines[["top", "right"]].set_visible(False)
    return drawn
