"""The transformer under torch: int8 weights, one store of pages for all texts, and on CUDA a graph for each shape.

The tests hold this against the CPU on `torch:cpu`. It has never run on a GPU.
"""

import threading
import weakref
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch

from stego.backends.devices import torch_device
from stego.backends.graphs import captured
from stego.backends.matrix import unpack
from stego.methods.llm import transformer
from stego.methods.llm.attention import PAGE, Batch, PageTable
from stego.methods.llm.passes import Runner
from stego.methods.llm.transformer import Config, Network

FIRST_PAGES = 16  # the store doubles whenever it is full
KEPT_GRAPHS = 24


class _Page:
    def __init__(self, address: int) -> None:
        self.address = address  # in the store


class _Step(NamedTuple):
    """The layers for one shape of pass. They read and write these very tensors, so that CUDA can replay them."""

    inputs: tuple[torch.Tensor, ...]
    output: torch.Tensor
    replay: Callable[[], None]


class TorchRunner(Runner):
    pass_tokens = 256
    shared_block_tokens = 32

    def __init__(self, config: Config, network: Network, device: str) -> None:
        super().__init__(config, network)
        self._device = torch_device(device)
        self._tensors = _as_tensors(network, self._device)
        self._store = self._blank_pages(FIRST_PAGES)
        self._free = list(range(FIRST_PAGES))
        self._step = lru_cache(KEPT_GRAPHS)(self._new_step)
        self._lock = threading.RLock()  # no thread may replace the store during a pass

    def new_page(self) -> _Page:
        with self._lock:
            if not self._free:
                self._step.cache_clear()  # a graph holds the store's address
                count = self._store.shape[2]
                self._store = torch.cat([self._store, self._blank_pages(count)], 2)
                self._free += range(count, 2 * count)
            page = _Page(self._free.pop())
        weakref.finalize(page, self._free.append, page.address)
        return page

    def copy_page(self, page: _Page) -> _Page:
        with self._lock:
            copy = self.new_page()
            self._store[:, :, copy.address] = self._store[:, :, page.address]
        return copy

    def read_page(self, page: _Page) -> np.ndarray:
        with self._lock:
            return self._store[:, :, page.address].transpose(2, 3).int().cpu().numpy()

    def page_of(self, cache: np.ndarray) -> _Page:
        with self._lock:
            page = self.new_page()
            self._store[:, :, page.address, : cache.shape[3]] = self._store.new_tensor(cache).transpose(2, 3)
        return page

    def _blank_pages(self, count: int) -> torch.Tensor:
        config = self.config
        shape = (config.n_layers, 2, count, PAGE, config.n_kv_heads, config.head_dim)
        return torch.zeros(shape, dtype=torch.float32, device=self._device)

    def _forward(self, x: np.ndarray, positions: np.ndarray, pages: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        # Sizes are rounded up, so that few shapes occur. The last token is repeated in the spare rows.
        rows = np.arange(_power_of_two(len(x))).clip(max=len(x) - 1)
        x, positions, pages = x[rows], positions[rows], pages[rows]
        cells = pages[np.arange(len(rows)), positions // PAGE] * PAGE + positions % PAGE
        # At least one page counts as each token's own, so that no tensor of theirs is empty.
        common = int((pages == pages[0]).all(0)[:-1].cumprod().sum())
        own = np.pad(pages[:, common:], ((0, 0), (0, _power_of_two(pages.shape[1] - common) - pages.shape[1] + common)))
        arrays = (x, positions, pages[0, :common], own, cells)
        with self._lock:
            step = self._step(tuple(array.shape for array in arrays))
            for tensor, array in zip(step.inputs, arrays, strict=True):
                tensor.copy_(torch.from_numpy(array))
            step.replay()
            if not len(wanted):
                return np.empty((0, self.config.vocab_size), np.int32)
            _, norm, head, tables, _ = self._tensors
            last = step.output[torch.tensor(wanted, device=self._device)]
            return transformer.lm_head(last, norm, head, tables.epsilon, None).int().cpu().numpy()

    def _new_step(self, shapes: tuple[tuple[int, ...], ...]) -> _Step:
        x = torch.zeros(shapes[0], dtype=torch.float64, device=self._device)
        positions, common, own, cells = (x.new_zeros(shape, dtype=torch.int64) for shape in shapes[1:])
        output, tensors = torch.empty_like(x), self._tensors
        scrap = self.new_page()  # capturing runs the layers, which must not write to any text's page
        cells.fill_(scrap.address * PAGE)
        batch = Batch(positions, PageTable(self._store, common, own, cells), None)

        def run_layers() -> None:
            hidden = x
            for depth, layer in enumerate(tensors.layers):
                hidden = transformer.decoder_layer(hidden, batch, depth, layer, tensors.tables)
            output.copy_(hidden)

        return _Step((x, positions, common, own, cells), output, captured(run_layers, self._device))


def _power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


def _as_tensors(part: Any, device: torch.device) -> Any:
    if isinstance(part, np.ndarray):
        return torch.tensor(unpack(part) if part.ndim == 4 else part, device=device)
    if not isinstance(part, tuple):
        return part
    parts = [_as_tensors(inner, device) for inner in part]
    return tuple(parts) if type(part) is tuple else type(part)(*parts)
