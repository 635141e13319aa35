"""A second decoder and sealer, in plain Python and numpy. It follows docs/format*.md, and imports nothing of stego's."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
