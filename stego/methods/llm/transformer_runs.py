"""A transformer at work. Each text is a run with a cache of its own, and the runs of all threads share their passes."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from stego.backends import devices
from stego.methods.llm import transformer
from stego.methods.llm.attention import PAGE
from stego.methods.llm.passes import CpuRunner, Feed, Runner
from stego.methods.llm.transformer import POSITIONS, Config
from stego.store.file import ModelFile


class Run:
    """One text, for one thread at a time. Set `length` back to forget the latest tokens."""

    def __init__(self, runner: Runner, capacity: int) -> None:
        self.length = 0
        self._runner, self._capacity = runner, min(capacity, POSITIONS)
        self._pages: list[Any] = []
        self._borrowed = 0  # of the first pages: they are another run's too, and must not change

    def feed(self, tokens: Sequence[int], wanted: int = 1) -> np.ndarray:
        """The logits after each of the last `wanted` tokens: int32 [wanted, vocabulary]."""
        end = self.length + len(tokens)
        if not self.length < end <= self._capacity:
            raise ValueError("The tokens do not fit the cache.")
        self._make_room(end)
        logits = []
        while len(tokens):
            size = self._runner.block_tokens()
            block, tokens = tokens[:size], tokens[size:]
            feed = Feed(block, self.length, self._pages, wanted=min(len(block), max(0, wanted - len(tokens))))
            logits.append(self._runner.batcher.ask(feed, len(block)))
            self.length += len(block)
        return np.vstack(logits) if len(logits) > 1 else logits[0]

    def follow(self, other: "Run") -> None:
        """Go on from where a run on the same device stands, and share its pages. That run must stay as it is."""
        self._pages, self.length = list(other._pages), other.length
        self._borrowed = len(self._pages)

    def snapshot(self) -> np.ndarray:
        """The keys and values so far, the same on every device: int32 [layers, 2, n_kv_heads, length, head_dim]."""
        return np.concatenate([self._runner.read_page(page) for page in self._pages], 3)[..., : self.length, :].copy()

    def restore(self, snapshot: np.ndarray) -> None:
        self.length, self._borrowed = snapshot.shape[3], 0
        self._pages = [self._runner.page_of(snapshot[..., at : at + PAGE, :]) for at in range(0, self.length, PAGE)]

    def _make_room(self, end: int) -> None:
        """Leave the run with pages of its own from `length` to `end`."""
        first = self.length // PAGE
        if first < self._borrowed:
            self._pages[first:] = [self._runner.copy_page(self._pages[first])]
            self._borrowed = first
        while len(self._pages) * PAGE < end:
            self._pages.append(self._runner.new_page())


class Transformer:
    """Threads may share one, each with runs of its own."""

    def __init__(self, file: ModelFile) -> None:
        self.config = Config.from_file(file)
        self.network = transformer.load(file, self.config)
        self.vocabulary = self.config.vocab_size
        self._runners: dict[str, Runner] = {}
        self._lock = threading.Lock()

    def run(self, capacity: int, device: str = devices.CPU) -> Run:
        with self._lock:
            if device not in self._runners:
                self._runners[device] = self._new_runner(device)
            return Run(self._runners[device], capacity)

    def _new_runner(self, device: str) -> Runner:
        if device == devices.CPU:
            return CpuRunner(self.config, self.network)
        from stego.methods.llm.on_torch import TorchRunner

        return TorchRunner(self.config, self.network, device)
