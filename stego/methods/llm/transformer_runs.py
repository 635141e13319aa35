"""A transformer at work on one text: its key-value cache, on the CPU's cores or on a torch device."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from stego.backends import devices
from stego.backends.matrix import unpack
from stego.backends.ops import kernel
from stego.methods.llm import transformer
from stego.methods.llm.transformer import POSITIONS, Block, Config, Matrix, Network, Tables
from stego.store.file import ModelFile

BLOCK_TOKENS = 36  # enough to be worth reading the weights for, and few enough to stay in the CPU's cache
FEWEST_TO_SHARE = 6


class Run(ABC):
    """Set `length` back to forget the latest tokens."""

    _cache: Any  # [layers, keys or values, n_kv_heads, positions, head_dim]

    def __init__(self, config: Config, network: Network, capacity: int) -> None:
        self.network = network
        self.length = 0
        self._capacity = min(capacity, POSITIONS)
        self._cache_shape = (config.n_layers, 2, config.n_kv_heads, self._capacity, config.head_dim)

    def feed(self, tokens: Sequence[int], wanted: int = 1) -> np.ndarray:
        """The logits after each of the last `wanted` tokens: int32 [wanted, vocabulary]."""
        if not self.length < self.length + len(tokens) <= self._capacity:
            raise ValueError("The tokens do not fit the cache.")
        positions = np.arange(self.length, self.length + len(tokens))
        self.length += len(tokens)
        return self._forward(transformer.embed(self.network, np.array(tokens)), positions, wanted)

    @abstractmethod
    def snapshot(self) -> np.ndarray:
        """The keys and values so far, as int32. They are the same on every device."""

    @abstractmethod
    def restore(self, snapshot: np.ndarray) -> None:
        """Go on from a snapshot."""

    @abstractmethod
    def _forward(self, x: np.ndarray, positions: np.ndarray, wanted: int) -> np.ndarray: ...


class Transformer:
    """Threads may share one, each with runs of its own."""

    def __init__(self, file: ModelFile) -> None:
        self.config = Config.from_file(file)
        self.network = transformer.load(file, self.config)
        self.vocabulary = self.config.vocab_size
        self._copies: dict[str, Network] = {}
        self._lock = threading.Lock()

    def run(self, capacity: int, device: str = devices.CPU) -> Run:
        if device == devices.CPU:
            return _NumbaRun(self.config, self.network, capacity)
        with self._lock:
            if device not in self._copies:
                self._copies[device] = _as_tensors(self.network, devices.torch_device(device))
        return _TorchRun(self.config, self.network, capacity, self._copies[device], device)


@kernel
def _decoder_layer(x: np.ndarray, positions: np.ndarray, layer: Block, cache: np.ndarray, tables: Tables) -> np.ndarray:
    return transformer.decoder_layer(x, positions, layer, cache[0], cache[1], tables)


@kernel
def _lm_head(x: np.ndarray, norm: np.ndarray, head: Matrix, epsilon: float) -> np.ndarray:
    return transformer.lm_head(x, norm, head, epsilon)


def _blocks(tokens: int) -> list[slice]:
    count = max(1, -(-tokens // BLOCK_TOKENS), min(devices.threads(), tokens // FEWEST_TO_SHARE))
    return [slice(tokens * n // count, tokens * (n + 1) // count) for n in range(count)]


class _NumbaRun(Run):
    def __init__(self, config: Config, network: Network, capacity: int) -> None:
        super().__init__(config, network, capacity)
        self._cache = np.empty(self._cache_shape, np.int32)

    def snapshot(self) -> np.ndarray:
        return self._cache[..., : self.length, :].copy()

    def restore(self, snapshot: np.ndarray) -> None:
        self.length = snapshot.shape[-2]
        self._cache[..., : self.length, :] = snapshot

    def _forward(self, x: np.ndarray, positions: np.ndarray, wanted: int) -> np.ndarray:
        layers, norm, head, tables, _ = self.network
        if len(x) == 1:  # a layer takes less time than waking a thread
            for layer, cache in zip(layers, self._cache, strict=True):
                x = _decoder_layer(x, positions, layer, cache, tables)
            return _lm_head(x[1 - wanted :], norm, head, tables.epsilon)

        def run_layer(job: tuple[slice, int]) -> None:
            block, depth = job
            x[block] = _decoder_layer(x[block], positions[block], layers[depth], self._cache[depth], tables)

        def predict(block: slice) -> None:
            logits[block] = _lm_head(x[len(x) - wanted :][block], norm, head, tables.epsilon)

        # Each block keeps one layer behind the block before it, whose keys it needs. So all can work at once.
        blocks = _blocks(len(x))
        for tick in range(len(layers) + len(blocks) - 1):
            devices.spread(
                run_layer, [(block, tick - n) for n, block in enumerate(blocks) if 0 <= tick - n < len(layers)]
            )
        logits = np.empty((wanted, len(head.scales)), np.int32)
        devices.spread(predict, _blocks(wanted))
        return logits


def _as_tensors(part: Any, device: Any) -> Any:
    import torch

    if isinstance(part, np.ndarray):
        return (
            torch.tensor(unpack(part), device=device).double() if part.ndim == 4 else torch.tensor(part, device=device)
        )
    if not isinstance(part, tuple):
        return part
    parts = [_as_tensors(inner, device) for inner in part]
    return tuple(parts) if type(part) is tuple else type(part)(*parts)


class _TorchRun(Run):
    def __init__(self, config: Config, network: Network, capacity: int, tensors: Network, device: str) -> None:
        super().__init__(config, network, capacity)
        self._tensors, self._device = tensors, device
        self._cache = tensors.norm.new_zeros(self._cache_shape)
        # A single step reads and writes these, so that CUDA can replay it as one graph.
        self._x = tensors.norm.new_zeros((1, len(tensors.norm)))
        self._position = tensors.norm.new_zeros(1).long()
        self._logits = tensors.norm.new_zeros((1, len(tensors.head.scales))).int()
        self._step: Callable[[], object] | None = None

    def snapshot(self) -> np.ndarray:
        return self._cache[..., : self.length, :].int().cpu().numpy()

    def restore(self, snapshot: np.ndarray) -> None:
        self.length = snapshot.shape[-2]
        self._cache[..., : self.length, :] = self._cache.new_tensor(snapshot)

    def _forward(self, x: np.ndarray, positions: np.ndarray, wanted: int) -> np.ndarray:
        import torch

        from stego.backends.graphs import captured

        if len(x) > 1 or not wanted:
            block, places = (torch.tensor(array, device=self._x.device) for array in (x, positions))
            return self._pass(block, places, wanted).int().cpu().numpy()
        self._x.copy_(torch.from_numpy(x))
        self._position.copy_(torch.from_numpy(positions))
        # Capturing runs the step, which only writes this token's keys and values over again.
        self._step = self._step or captured(self._one_step, self._device)
        self._step()
        return self._logits.cpu().numpy().copy()

    def _one_step(self) -> None:
        self._logits.copy_(self._pass(self._x, self._position, wanted=1))

    def _pass(self, x: Any, positions: Any, wanted: int) -> Any:
        layers, norm, head, tables, _ = self._tensors
        for layer, (keys, values) in zip(layers, self._cache, strict=True):
            x = transformer.decoder_layer(x, positions, layer, keys, values, tables)
        return transformer.lm_head(x[len(x) - wanted :], norm, head, tables.epsilon)
