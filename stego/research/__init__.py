"""For studying the methods: seeded data sets of covers, and detectors to run on them. See docs/research.md."""

from stego.research.evaluation import Evaluation, evaluate
from stego.research.generation import dataset
from stego.research.rows import Row

__all__ = ["Evaluation", "Row", "dataset", "evaluate"]
