"""The LSTM under torch. On CUDA one step of many lanes is one graph; the symbols are still chosen on the CPU."""

import threading

import numpy as np
import torch

from stego.backends.devices import torch_device
from stego.backends.graphs import captured
from stego.backends.matrix import unpack
from stego.methods.clls import lstm
from stego.methods.clls.engine import LstmRunner, SentenceBatch, extend

LANES = 16  # in a step. There is only this one shape, so only one graph is ever captured


class TorchLstmRunner(LstmRunner):
    def __init__(self, net: lstm.Lstm, device: str) -> None:
        super().__init__(net)
        self._device = torch_device(device)
        layers = [self._layer(layer) for layer in (net.first, net.second, net.head)]
        self._tensors = lstm.Lstm(*layers, *map(self._put, (net.sigmoid, net.tanh, net.exp)))
        self._units = len(net.first.scales) // 4
        # A lane's row is h1, h2, c1 and c2, and then its input on the way in, or its logits on the way out.
        self._rows = self._put(np.zeros((LANES, 4 * self._units + len(net.head.scales)), np.int64))
        self._replay = captured(self._step, self._device)
        self._lock = threading.Lock()

    def groups(self, lanes: int) -> int:
        return -(-lanes // LANES)

    def write(self, state: lstm.State, batch: SentenceBatch, moves: np.ndarray, bits: int) -> None:
        writing, at = len(batch.order), 0
        while writing:
            self._advance(state, batch.symbols[batch.order[:writing], at])
            at += 1
            writing = extend(state, batch, moves, self.net.exp, bits, at, writing)

    def read(self, state: lstm.State, inputs: np.ndarray) -> np.ndarray:
        logits = np.empty((len(inputs), state.logits.shape[1]), np.int32)
        for at in range(len(inputs)):
            self._advance(state, inputs[at : at + 1])
            logits[at] = state.logits[0]
        return logits

    def _advance(self, state: lstm.State, inputs: np.ndarray) -> None:
        """As `lstm.advance`."""
        lanes, width = len(inputs), 2 * self._units
        rows = np.zeros(self._rows.shape, np.int64)
        rows[:lanes, : 2 * width + 1] = np.hstack((state.hidden[:lanes], state.cells[:lanes], inputs[:, None]))
        with self._lock:
            self._rows.copy_(torch.from_numpy(rows))
            self._replay()
            rows = self._rows.to("cpu", copy=True).numpy()[:lanes]
        state.hidden[:lanes], state.cells[:lanes], state.logits[:lanes] = np.hsplit(rows, [width, 2 * width])

    def _step(self) -> None:
        h1, h2, c1, c2 = self._rows[:, : 4 * self._units].chunk(4, -1)
        # Capturing runs this on its own output, whose logits are no valid inputs.
        inputs = self._rows[:, 4 * self._units].clamp(0, len(self.net.first.biases) - 1)
        self._rows.copy_(torch.cat(lstm.advance_tensors(self._tensors, h1, h2, c1, c2, inputs), -1))

    def _put(self, array: np.ndarray) -> torch.Tensor:
        return torch.tensor(array, device=self._device).long()

    def _layer(self, layer: lstm.Layer) -> lstm.Layer:
        weights = self._put(unpack(layer.weights)[: len(layer.scales)]).double()
        return lstm.Layer(weights, self._put(layer.scales), self._put(layer.biases))
