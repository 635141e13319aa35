"""Figures with 95% intervals, which take the texts as independent."""

import math
from dataclasses import dataclass

import numpy as np

Z = 1.96


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def median(values: np.ndarray) -> Estimate:
    """Its interval lies between two of the values, so it assumes nothing of their distribution."""
    from scipy.stats import quantile_test

    low, high = quantile_test(values).confidence_interval()
    return Estimate(float(np.median(values)), float(low), float(high))


def balanced_accuracy(is_right: np.ndarray, labels: np.ndarray) -> Estimate:
    """The mean of both classes' accuracy, with Wilson's interval, which stays honest near 100%."""
    sides = is_right[labels], is_right[~labels]
    value = float(sum(side.mean() for side in sides)) / 2
    count = 4 / sum(1 / len(side) for side in sides)  # of texts in equal classes that would be as precise
    centre = (value * count + Z**2 / 2) / (count + Z**2)
    spread = Z * math.sqrt(value * (1 - value) * count + Z**2 / 4) / (count + Z**2)
    return Estimate(value, max(0.0, centre - spread), min(1.0, centre + spread))
