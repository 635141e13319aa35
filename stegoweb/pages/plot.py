"""Places the candidates of a hide on a chart: length across, and perplexity up on a logarithmic scale."""

import math
from collections.abc import Callable, Sequence
from typing import Any

# The area for the dots, in the units of the SVG in plot.html.
LEFT, RIGHT, TOP, BOTTOM = 58, 346, 14, 126


def plot(candidates: Sequence[Sequence[Any]], winner: int) -> dict[str, Any] | None:
    if len(candidates) < 2:
        return None
    lengths = [length for length, _, _ in candidates]
    perplexities = [max(perplexity, 1) for _, perplexity, _ in candidates]
    across = _scale(min(lengths), max(lengths), LEFT, RIGHT)
    up = _scale(math.log(min(perplexities)), math.log(max(perplexities)), BOTTOM, TOP)
    dots = [
        {"x": across(length), "y": up(math.log(perplexity)), "finished": finished}
        for (length, _, finished), perplexity in zip(candidates, perplexities, strict=True)
    ]
    return {
        "dots": dots,
        "winner": dots[winner],
        "some_stopped": not all(dot["finished"] for dot in dots),
        "shortest": min(lengths),
        "longest": max(lengths),
        "lowest": min(perplexities),
        "highest": max(perplexities),
    }


def _scale(low: float, high: float, start: int, end: int) -> Callable[[float], int]:
    return lambda value: round(start + (end - start) * ((value - low) / (high - low) if high > low else 0.5))
