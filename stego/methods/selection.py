"""How many candidates to write, where they start, and which one wins."""

from collections.abc import Mapping, Sequence

import numpy as np

from stego.errors import InputError
from stego.randomness import chance
from stego.results import Candidate

CANDIDATES = 60
WORK_BYTES = CANDIDATES * 300  # candidates times payload: long texts are all near the average, so choosing gains little


def candidate_count(asked: int | None, payload_bytes: int) -> int:
    return asked or max(1, min(CANDIDATES, WORK_BYTES // payload_bytes))


def quorum(candidates: int) -> int:
    """How many must finish. The first to do so are the shortest, and the rest are not waited for."""
    return -(-candidates // 4)


def winner(candidates: Sequence[Candidate]) -> int:
    """The shortlisted candidate of lowest perplexity, the first on a tie."""
    shortlist = (index for index, candidate in enumerate(candidates) if candidate.shortlisted)
    return min(shortlist, key=lambda index: candidates[index].perplexity)


def draw_starts(pool: Mapping[str, float] | None, own: Sequence[str], count: int) -> list[str]:
    """Start strings drawn by priority, or evenly from the model's own. None repeats unless the pool is too small."""
    if pool is None:
        drawn = chance.sample(own, min(count, len(own)))
    else:
        usable = [start for start, priority in pool.items() if priority > 0]
        waits = np.random.default_rng(chance.getrandbits(128)).exponential(size=len(usable)) / [
            pool[start] for start in usable
        ]
        drawn = [usable[index] for index in waits.argsort()[:count]]
    if not drawn:
        raise InputError("The pool has no start string in use. Add or enable one.", field="pool")
    return [drawn[index % len(drawn)] for index in range(count)]
