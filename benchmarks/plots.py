"""Where the benchmarks put their pictures, and what they keep between runs."""

from pathlib import Path

from matplotlib.figure import Figure

ROOT = Path(__file__).parent.parent
CACHE = ROOT / "build" / "benchmarks"


def save(figure: Figure, name: str) -> None:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(ROOT / "docs" / "images" / f"{name}.png", dpi=110)
