"""A second decoder and sealer in plain Python and numpy, which follows docs/format*.md and uses nothing of stego."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
