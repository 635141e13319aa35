"""Places the candidates of a hide on a chart: length across, and perplexity up on a logarithmic scale."""

import math
from collections.abc import Callable, Sequence
from typing import Any

# The area for the dots, in the units of the SVG in plot.html.
LEFT, RIGHT, TOP, BOTTOM = 58, 346, 14, 126


def plot(candidates: Sequence[Sequence[Any]], winner: int) -> dict[str, Any] | None:
    """Only the shortlist: the others did not compete, and most were stopped half written."""
    points = {n: (length, max(perplexity, 1)) for n, (length, perplexity, listed) in enumerate(candidates) if listed}
    if len(points) < 2:
        return None
    lengths, perplexities = zip(*points.values(), strict=True)
    across = _scale(min(lengths), max(lengths), LEFT, RIGHT)
    up = _scale(math.log(min(perplexities)), math.log(max(perplexities)), BOTTOM, TOP)
    dots = {n: {"x": across(length), "y": up(math.log(perplexity))} for n, (length, perplexity) in points.items()}
    return {
        "dots": list(dots.values()),
        "winner": dots[winner],
        "shortest": min(lengths),
        "longest": max(lengths),
        "lowest": min(perplexities),
        "highest": max(perplexities),
    }


def _scale(low: float, high: float, start: int, end: int) -> Callable[[float], int]:
    return lambda value: round(start + (end - start) * ((value - low) / (high - low) if high > low else 0.5))
