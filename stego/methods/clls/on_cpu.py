"""The numba back end."""

from collections.abc import Callable

import numpy as np

from stego.backends import devices
from stego.backends.ops import kernel
from stego.formats.coder import Stream
from stego.methods.clls import lstm
from stego.methods.clls.step import Lane, Tables, step

GROUP = 12  # lanes that a thread takes at a time; their sums stay in the first-level cache
LANE_STEPS = 480  # between looks at the candidates


class CpuBackEnd:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    def steps(self, lanes: int) -> int:
        return max(8, LANE_STEPS // lanes)

    def writer(self, lanes: np.ndarray, stream: Stream, bits: int) -> Callable[[np.ndarray], np.ndarray]:
        """A function from the given inputs [lanes, steps] to every step's `Lane`: [lanes, steps, fields]."""
        groups = [slice(at, at + GROUP) for at in range(0, len(lanes), GROUP)]
        parts = [(group, lstm.blank_state(self._tables.net, len(lanes[group]))) for group in groups]

        def write(given: np.ndarray) -> np.ndarray:
            trace = np.empty((*given.shape, lanes.shape[1]), np.int64)

            def write_part(part: tuple[slice, lstm.State]) -> None:
                group, state = part
                _write(self._tables, state, lanes[group], given[group], stream, bits, trace[group])

            devices.spread(write_part, parts)
            return trace

        return write

    def reader(self) -> Callable[[np.ndarray], np.ndarray]:
        """A function from a text's next inputs to the logits after each."""
        state = lstm.blank_state(self._tables.net, 1)
        return lambda inputs: lstm.read(self._tables.net, state, inputs)


@kernel
def _write(
    tables: Tables,
    state: lstm.State,
    lanes: np.ndarray,
    given: np.ndarray,
    stream: Stream,
    bits: int,
    trace: np.ndarray,
) -> None:
    for at in range(given.shape[1]):
        lstm.advance(tables.net, state, lanes[:, 0].copy())
        for index, now in enumerate(lanes):
            lane = Lane(now[0], now[1], now[2], now[3], now[4], now[5], now[6], now[7], now[8])
            for field, value in enumerate(step(lane, state.logits[index], given[index, at], tables, stream, bits)):
                now[field] = trace[index, at, field] = value
