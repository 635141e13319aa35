"""The torch back end. On CUDA a step is fused by torch.compile, and a run of steps is one graph."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from stego import limits
from stego.backends.devices import torch_device
from stego.backends.graphs import captured
from stego.backends.matrix import unpack
from stego.formats import coder
from stego.methods.clls import lstm
from stego.methods.clls.grammar import Grammar
from stego.methods.clls.step import Lane, Tables, step

STEPS = 32
GRAPH_LANES = 64  # lanes are padded to a multiple, so that few shapes are ever compiled
WINDOWS = limits.SECRET_BYTES + 2 * coder.PADDING_BYTES


def _step(
    tables: Tables, hidden: Any, cells: Any, lanes: Any, given: Any, stream: coder.Stream, bits: int
) -> tuple[Any, ...]:
    hidden, cells, logits = lstm.advance_tensors(tables.net, hidden, cells, lanes[:, 0])
    lane = step(Lane(*lanes.split(1, -1)), logits, given, tables, stream, bits)
    return hidden, cells, torch.cat(lane, -1), logits


class _Run:
    """STEPS steps over fixed tensors, which one text or batch at a time may borrow."""

    def __init__(self, tables: Tables, lanes: int, bits: int) -> None:
        device = tables.exp.device

        def zeros(*shape: int) -> torch.Tensor:
            return torch.zeros(shape, dtype=torch.int64, device=device)

        self.memory = zeros(2, 2, lanes, len(tables.net.first.scales) // 4)  # hidden and cells
        self.lanes = zeros(lanes, len(Lane._fields))
        self.lanes[:, Lane._fields.index("span")] = coder.FULL_SPAN
        self.given = zeros(lanes, STEPS)
        self.stream = coder.Stream(0, zeros(WINDOWS), zeros(1))  # type: ignore[arg-type]
        self.trace = zeros(lanes, STEPS, len(Lane._fields))
        self.logits = zeros(STEPS, len(tables.net.head.scales))
        # Compiling takes seconds, which only the default coder repays.
        fused = torch.compile(_step, fullgraph=True, dynamic=False) if device.type == "cuda" and not bits else _step

        def steps() -> None:
            hidden, cells, now = self.memory[0].clone(), self.memory[1].clone(), self.lanes
            trace, logits = [], []
            for given in self.given.T.contiguous():
                hidden, cells, now, latest = fused(tables, hidden, cells, now, given[:, None], self.stream, bits)
                trace.append(now)
                logits.append(latest[0])
            torch.stack((hidden, cells), out=self.memory)
            torch.stack(trace, 1, out=self.trace)
            torch.stack(logits, out=self.logits)
            self.lanes.copy_(now)

        self.run = captured(steps, device)
        self.owner: object = None
        self.lock = threading.Lock()


class TorchBackEnd:
    """The methods are those of `CpuBackEnd`."""

    def __init__(self, tables: Tables, device: str) -> None:
        self._device = torch_device(device)

        def put(array: np.ndarray, dtype: torch.dtype = torch.int64) -> torch.Tensor:
            return torch.tensor(array, device=self._device).to(dtype)

        def layer(of: lstm.Layer) -> lstm.Layer:
            return lstm.Layer(put(unpack(of.weights)[: len(of.scales)], torch.float64), put(of.scales), put(of.biases))

        first, second, head, sigmoid, tanh = tables.net
        net = lstm.Lstm(layer(first), layer(second), layer(head), put(sigmoid), put(tanh))
        self._tables = Tables(net, Grammar(*map(put, tables.grammar)), put(tables.exp))
        self._runs: dict[tuple[int, int], _Run] = {}
        self._lock = threading.Lock()

    def steps(self, lanes: int) -> int:
        return STEPS

    def writer(self, lanes: np.ndarray, stream: coder.Stream, bits: int) -> Callable[[np.ndarray], np.ndarray]:
        count = len(lanes)
        size = -(-count // GRAPH_LANES) * GRAPH_LANES if self._device.type == "cuda" else count
        run = self._run(size, bits)
        rows = np.arange(size) % count
        memory = torch.zeros_like(run.memory)

        def write(given: np.ndarray) -> np.ndarray:
            with run.lock:
                if run.owner is not memory:
                    run.owner = memory
                    run.memory.copy_(memory)
                    run.lanes.copy_(torch.from_numpy(lanes[rows]))
                    run.stream.windows[: len(stream.windows)] = torch.from_numpy(stream.windows)
                    run.stream.goal.fill_(stream.goal)  # type: ignore[attr-defined]
                run.given.copy_(torch.from_numpy(given[rows]))
                run.run()
                memory.copy_(run.memory)
                trace = run.trace[:count].to("cpu", copy=True).numpy()
            lanes[:] = trace[:, -1]
            return trace

        return write

    def reader(self) -> Callable[[np.ndarray], np.ndarray]:
        """A reader feeds given inputs only, a multiple of STEPS at a time until the text ends."""
        run = self._run(GRAPH_LANES if self._device.type == "cuda" else 1, 0)
        memory = torch.zeros_like(run.memory)

        def read(inputs: np.ndarray) -> np.ndarray:
            padded = torch.tensor(np.pad(inputs, (0, 1 + -len(inputs) % STEPS)), device=self._device)
            logits = []
            with run.lock:
                run.owner = memory
                run.memory.copy_(memory)
                run.lanes[:, 0] = padded[0]
                for given in padded[1:].view(-1, STEPS):
                    run.given.copy_(given)
                    run.run()
                    logits.append(run.logits.clone())
                memory.copy_(run.memory)
            return torch.cat(logits)[: len(inputs)].int().cpu().numpy()

        return read

    def _run(self, lanes: int, bits: int) -> _Run:
        with self._lock:
            if (lanes, bits) not in self._runs:
                self._runs[lanes, bits] = _Run(self._tables, lanes, bits)
            return self._runs[lanes, bits]
