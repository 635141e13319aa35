"""A start string's priority drops each time that it opens a cover, and recovers with time."""

HALF_LIFE_SECONDS = 7 * 24 * 3600


def decayed(uses: float, seconds_since: float) -> float:
    """What is left of a use count after a while. Keep this plus one after each use."""
    return float(uses * 0.5 ** (max(0.0, seconds_since) / HALF_LIFE_SECONDS))


def priority(uses: float, seconds_since: float) -> float:
    """From 1 for a fresh string down towards 0: its weight when starts are drawn."""
    return 1 / (1 + decayed(uses, seconds_since)) ** 2
