"""From sequences of symbols to a diagram of order 2, which falls back to order 1 where it has seen too little."""

import numpy as np

from stego.methods.stbs.markov import MOST_COUNT, NONE, REST, StateDiagram

FEWEST_SIGHTINGS = 3  # of a pair that is to be a state: rarer ones would lead a text along one sentence of the corpus


def count(variants: np.ndarray, lengths: np.ndarray, weights: np.ndarray) -> StateDiagram:
    """`variants` holds all the sequences, end to end. `weights` says what one sighting of each symbol counts for.

    A variant is a symbol plus a multiple of their number: it emits that symbol, but has states of its own. The
    variant before it must decide which variant a symbol is, and whether it ends a sequence.
    """
    symbol_count = len(weights)
    is_last = np.zeros(len(variants), bool)
    is_last[np.cumsum(lengths) - 1] = True
    is_first = np.roll(is_last, 1)
    before = np.where(is_first, NONE, np.roll(variants, 1))

    # The state after each place in the corpus: of order 1, and the one that a walk would really be in.
    singles, single_states = np.unique(np.where(is_last, NONE, variants), return_inverse=True)  # NONE sorts to REST
    pairs = (before + 1) * (variants.max() + 1) + variants
    _, pair_of, sightings = np.unique(pairs, return_inverse=True, return_counts=True)
    is_pair = ~is_last & (sightings[pair_of] >= FEWEST_SIGHTINGS)
    states = single_states.copy()
    states[is_pair] = len(singles) + np.unique(pair_of[is_pair], return_inverse=True)[1]

    # Every place counts towards the state of order 1 before it, and towards that of order 2 if there is one.
    after_pair = np.roll(is_pair, 1)
    sources = np.concatenate((np.roll(single_states, 1), np.roll(states, 1)[after_pair]))
    places = np.concatenate((np.arange(len(variants)), np.flatnonzero(after_pair)))
    keys = sources * symbol_count + variants[places] % symbol_count
    branches, example, counts = np.unique(keys, return_index=True, return_counts=True)
    firsts = np.searchsorted(branches, np.arange(states.max(initial=len(singles) - 1) + 2) * symbol_count)

    entries = np.full(symbol_count, NONE, np.int32)
    entries[variants[is_last & (variants < symbol_count)]] = REST
    plain = np.flatnonzero((singles != NONE) & (singles < symbol_count))
    entries[singles[plain]] = plain
    return StateDiagram(
        firsts.astype(np.int32),
        (branches % symbol_count).astype(np.uint16),
        _within_bound(counts * weights[branches % symbol_count], firsts),
        states[places[example]].astype(np.int32),
        entries,
    )


def _within_bound(counts: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    divisors = -(-np.maximum.reduceat(counts, firsts[:-1]) // MOST_COUNT)
    return (-(-counts // np.repeat(divisors, np.diff(firsts)))).astype(np.uint16)
