"""SmolLM2's bfloat16 weights as integers. Every step is one IEEE operation, so all machines get the same file."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from stego.backends.matrix import PANEL, pack
from stego.methods.llm.transformer import GAIN_ONE, SCALE_ONE

ROWS_AT_ONCE = 16 * PANEL
NAMES = {
    "embed_tokens": "embedding",
    "norm": "gain",
    "input_layernorm": "attention_gain",
    "post_attention_layernorm": "feed_gain",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "o_proj": "output",
    "gate_proj": "gate",
    "up_proj": "up",
    "down_proj": "down",
}


def converted(path: Path) -> Iterator[tuple[float, dict[str, np.ndarray]]]:
    """One tensor at a time, with the fraction of the file that is done.

    safetensors cannot hand bfloat16 to numpy, and torch takes longer to import than this takes to run.
    """
    with path.open("rb") as source:
        header = json.loads(source.read(min(int.from_bytes(source.read(8), "little"), 10**6)))
        header.pop("__metadata__", None)
        start, size = source.tell(), path.stat().st_size
        for name, entry in sorted(header.items(), key=lambda item: item[1]["data_offsets"]):
            first, last = entry["data_offsets"]
            source.seek(start + first)
            halves = np.frombuffer(source.read(min(last - first, size)), "<u2").reshape(entry["shape"])
            parts = name.split(".")
            own = (f"{parts[2]}." if parts[1] == "layers" else "") + NAMES[parts[-2]]
            yield last / size, _gain(own, halves) if halves.ndim == 1 else _matrix(own, halves)


def _widened(halves: np.ndarray) -> np.ndarray:
    return (halves.astype(np.uint32) << 16).view(np.float32).astype(np.float64)


def _gain(name: str, halves: np.ndarray) -> dict[str, np.ndarray]:
    return {name: np.rint(_widened(halves) * GAIN_ONE).astype(np.int32)}


def _matrix(name: str, halves: np.ndarray) -> dict[str, np.ndarray]:
    weights, scales = [], []
    for first in range(0, len(halves), ROWS_AT_ONCE):
        rows = _widened(halves[first : first + ROWS_AT_ONCE]) * SCALE_ONE
        scale = np.floor(np.abs(rows).max(1) / 127) + 1
        weights.append(pack(np.rint(rows / scale[:, None]).astype(np.int8)))
        scales.append(scale.astype(np.int32))
    return {f"{name}.weights": np.concatenate(weights), f"{name}.scales": np.concatenate(scales)}
