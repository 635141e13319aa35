"""Logits for token sequences that share their beginnings, so that no token goes through the network twice."""

import contextlib
import hashlib
import threading
from collections.abc import Sequence

import numpy as np

from stego.errors import ModelError
from stego.methods.llm.transformer import POSITIONS
from stego.methods.llm.transformer_runs import Run, Transformer
from stego.store.file import ModelFile
from stego.store.home import home

WORTH_SAVING_BYTES = 100_000_000  # of a model: a smaller one reads its prompt in no time


class PromptCache:
    """The keys and values of a model's fixed prompts. They go to disk too, since each command is a new process."""

    def __init__(self, file: ModelFile, transformer: Transformer) -> None:
        self._model_id, self._transformer = file.id, transformer
        self._is_saved = file.size > WORTH_SAVING_BYTES
        self._runs: dict[tuple[tuple[int, ...], str], Run] = {}
        self._lock = threading.Lock()  # jobs that start together read a prompt once

    def run(self, prompt: tuple[int, ...], device: str) -> Run:
        """One that stands just after the prompt, for others to follow."""
        if (prompt, device) not in self._runs:
            with self._lock:
                if (prompt, device) not in self._runs:
                    self._runs[prompt, device] = self._new_run(prompt, device)
        return self._runs[prompt, device]

    def _new_run(self, prompt: tuple[int, ...], device: str) -> Run:
        name = hashlib.sha256(f"{self._model_id} {prompt}".encode()).hexdigest()[:32]
        path, config = home() / "prompts" / f"{name}.safetensors", self._transformer.config
        run = self._transformer.run(len(prompt), device)
        with contextlib.suppress(ModelError):  # absent or damaged
            shape = (config.n_layers, 2, config.n_kv_heads, len(prompt), config.head_dim)
            run.restore(ModelFile.read(path).tensor("cache", np.int32, shape))
            return run
        run.feed(prompt, wanted=0)
        if self._is_saved:
            with contextlib.suppress(ModelError, OSError):  # a folder that cannot be written only costs time
                path.parent.mkdir(parents=True, exist_ok=True)
                ModelFile({}, {"cache": run.snapshot()}).write(path)
        return run


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    """Of the beginning that they have in common."""
    differences = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))


class Predictor:
    """One key-value cache. Each call keeps as much of it as the new sequence shares with the last."""

    def __init__(self, transformer: Transformer, prompts: PromptCache, device: str) -> None:
        self._prompts, self._device = prompts, device
        self._run = transformer.run(POSITIONS, device)
        self._fed: list[int] = []

    def logits(self, prompt: tuple[int, ...], tokens: Sequence[int], wanted: int = 1) -> np.ndarray:
        """After each of the last `wanted` tokens of the prompt and the text: [wanted, vocabulary]."""
        if tuple(self._fed[: len(prompt)]) != prompt:
            self._run.follow(self._prompts.run(prompt, self._device))
            self._fed = list(prompt)
        sequence = [*prompt, *tokens]
        self._run.length = min(shared_length(self._fed, sequence), len(sequence) - wanted)
        self._fed = sequence
        return self._run.feed(sequence[self._run.length :], wanted)
