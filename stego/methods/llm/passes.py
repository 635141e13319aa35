"""One pass through the network, for the tokens of any number of texts. Here on the CPU; on_torch.py has the rest."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numba import typeof
from numba.typed import List

from stego.backends import crew, devices
from stego.backends.batcher import Batcher
from stego.backends.matrix import PANEL
from stego.backends.ops import kernel
from stego.methods.llm import transformer
from stego.methods.llm.attention import KEYS, PAGE, VALUES, Batch, padded
from stego.methods.llm.transformer import Block, Config, Matrix, Network, Tables, Units
from stego.methods.llm.transformer_ops import take_rows

MOST_THREADS = 16  # in a pass. What its leader does alone between the products takes longer than a sixteenth of them


class Feed(NamedTuple):
    """One text's part in a pass."""

    tokens: Sequence[int]
    start: int  # the first one's position
    pages: list[Any]
    wanted: int  # of the last tokens: those whose logits are asked for


class Runner(ABC):
    """Runs a network on one device, and keeps its caches' pages there."""

    pass_tokens: ClassVar[int]  # at most
    shared_block_tokens: ClassVar[int]  # that one text may put in a pass, while others wait for every pass to end

    def __init__(self, config: Config, network: Network) -> None:
        self.config, self.network = config, network
        self.batcher = Batcher(self._serve, self.pass_tokens)

    def block_tokens(self) -> int:
        return self.shared_block_tokens if self.batcher.is_shared() else self.pass_tokens

    @abstractmethod
    def new_page(self) -> Any:
        """It is freed when nothing refers to it."""

    @abstractmethod
    def copy_page(self, page: Any) -> Any: ...

    @abstractmethod
    def read_page(self, page: Any) -> np.ndarray:
        """As int32 [layers, 2, n_kv_heads, PAGE, head_dim]."""

    @abstractmethod
    def page_of(self, cache: np.ndarray) -> Any:
        """The reverse, for PAGE positions or fewer."""

    @abstractmethod
    def _forward(self, x: np.ndarray, positions: np.ndarray, pages: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """The logits of the `wanted` rows. `pages` has each token's pages by their `address`, and zeros after them."""

    def _serve(self, feeds: Sequence[Feed]) -> list[np.ndarray]:
        tokens, positions, wanted = list[int](), list[int](), list[int]()
        page_counts = [padded(feed.start + len(feed.tokens)) // PAGE for feed in feeds]
        pages = np.zeros((sum(len(feed.tokens) for feed in feeds), max(page_counts)), np.int64)
        answers = []
        for feed, count in zip(feeds, page_counts, strict=True):
            first, last = len(tokens), len(tokens) + len(feed.tokens)
            pages[first:last, :count] = [page.address for page in feed.pages[:count]]
            tokens += feed.tokens
            positions += range(feed.start, feed.start + len(feed.tokens))
            answers.append(slice(len(wanted), len(wanted) + feed.wanted))
            wanted += range(last - feed.wanted, last)
        x = transformer.embed(self.network, np.array(tokens))
        logits = self._forward(x, np.array(positions, np.int64), pages, np.array(wanted, np.int64))
        return [logits[rows] for rows in answers]


class _CpuPage:
    def __init__(self, floats: np.ndarray) -> None:
        self.floats, self.address = floats, floats.ctypes.data


class CpuRunner(Runner):
    pass_tokens = 48  # enough to be worth reading the weights for, and few enough to stay in the CPU's cache
    shared_block_tokens = 12

    def __init__(self, config: Config, network: Network) -> None:
        super().__init__(config, network)
        load_kernels()  # now, and not in a pass that other texts and the helpers wait for
        # As numba's own list, so that a whole pass is one call, and gives up the interpreter's lock only once.
        self._layers = _list_of(network.layers[0])
        for layer in network.layers[1:]:
            _append(self._layers, layer)

    def new_page(self) -> _CpuPage:
        config = self.config
        return _CpuPage(np.zeros((config.n_layers, config.n_kv_heads, 2, PAGE * padded(config.head_dim)), np.float32))

    def copy_page(self, page: _CpuPage) -> _CpuPage:
        return _CpuPage(page.floats.copy())

    def read_page(self, page: _CpuPage) -> np.ndarray:
        return np.stack(self._views(page), 1).astype(np.int32)

    def page_of(self, cache: np.ndarray) -> _CpuPage:
        page = self.new_page()
        for kind, view in enumerate(self._views(page)):
            view[:, :, : cache.shape[3]] = cache[:, kind]
        return page

    def _views(self, page: _CpuPage) -> list[np.ndarray]:
        """Its keys and its values, each as [layers, n_kv_heads, PAGE, head_dim]."""
        groups = page.floats.shape[:2]
        keys = page.floats[:, :, KEYS].reshape(*groups, -1, PAGE).swapaxes(2, 3)
        values = page.floats[:, :, VALUES].reshape(*groups, PAGE, -1)
        return [view[..., : self.config.head_dim] for view in (keys, values)]

    def _forward(self, x: np.ndarray, positions: np.ndarray, pages: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        _, norm, head, tables, _ = self.network
        with crew.assembled(min(devices.threads(), self.config.dim // PANEL, MOST_THREADS)) as board:
            return _forward(x, Batch(positions, pages, board), wanted, self._layers, norm, head, tables)


def load_kernels() -> None:
    """Compile them, or read them from disk. Only the types of their arguments matter, so it needs no model."""
    vector, table, integers = np.zeros(0), np.zeros((0, PANEL)), np.zeros(0, np.int64)
    matrix = Matrix(np.zeros((0, 0, PANEL, 2), np.int8), vector, vector)
    blanks: Any = {Matrix: matrix, Units: Units.with_headroom(PANEL)}
    layer = Block(*(blanks.get(kind, vector) for kind in Block.__annotations__.values()))
    layers = _list_of(layer)
    _append(layers, layer)
    tables = Tables(table, table, np.zeros(0, np.int32), vector, transformer.EPSILON)
    batch = Batch(integers, np.zeros((0, 0), np.int64), crew.load_kernel())
    _forward.compile(tuple(map(typeof, (table, batch, integers, layers, vector, matrix, tables))))  # type: ignore[attr-defined]


@kernel
def _list_of(layer: Block) -> Any:
    layers = List()
    layers.append(layer)
    return layers


@kernel
def _append(layers: Any, layer: Block) -> None:
    layers.append(layer)


@kernel
def _forward(
    x: np.ndarray, batch: Batch, wanted: np.ndarray, layers: Any, norm: np.ndarray, head: Matrix, tables: Tables
) -> np.ndarray:
    for depth, layer in enumerate(layers):
        x = transformer.decoder_layer(x, batch, depth, layer, tables)
    return transformer.lm_head(take_rows(x, wanted), norm, head, tables.epsilon, batch.crew)
