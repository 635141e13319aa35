"""Published weights as integers. Every step is one IEEE operation, so all machines get the same file."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from stego.backends.matrix import PANEL, pack
from stego.methods.llm.conversion.config import Published, unsupported
from stego.methods.llm.transformer import GAIN_ONE, SCALE_ONE

ROWS_AT_ONCE = 16 * PANEL
LONGEST_HEADER = 10**7
LARGEST_WEIGHT = 1000  # a larger one's scale would not fit an int32
LARGEST_GAIN = 10**6
DTYPES = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}


class Part(NamedTuple):
    name: str  # in the model file
    shape: tuple[int, ...]  # as published
    is_needed: bool = True


def parts(published: Published) -> dict[str, Part]:
    """By their published names."""
    config, inner = published.config, published.hidden_dim
    dim = config.dim
    found = {
        "model.embed_tokens.weight": Part("embedding", (published.vocab_size, dim)),
        "model.norm.weight": Part("gain", (dim,)),
    }
    if not published.is_tied:
        found["lm_head.weight"] = Part("head", (published.vocab_size, dim))
    gains = {"input_layernorm": ("attention_gain", dim), "post_attention_layernorm": ("feed_gain", dim)}
    if published.has_head_norms:
        gains["self_attn.q_norm"] = ("query_gain", config.head_dim)
        gains["self_attn.k_norm"] = ("key_gain", config.head_dim)
    matrices = {
        "self_attn.q_proj": ("query", config.query_dim, dim),
        "self_attn.k_proj": ("key", config.kv_dim, dim),
        "self_attn.v_proj": ("value", config.kv_dim, dim),
        "self_attn.o_proj": ("output", dim, config.query_dim),
        "mlp.gate_proj": ("gate", inner, dim),
        "mlp.up_proj": ("up", inner, dim),
        "mlp.down_proj": ("down", dim, inner),
    }
    for n in range(config.n_layers):
        for theirs, (ours, length) in gains.items():
            found[f"model.layers.{n}.{theirs}.weight"] = Part(f"{n}.{ours}", (length,))
        for theirs, (ours, outputs, inputs) in matrices.items():
            found[f"model.layers.{n}.{theirs}.weight"] = Part(f"{n}.{ours}", (outputs, inputs))
            found[f"model.layers.{n}.{theirs}.bias"] = Part(f"{n}.{ours}.biases", (outputs,), is_needed=False)
    return found


def converted(shards: Sequence[Path], published: Published) -> Iterator[tuple[float, dict[str, np.ndarray]]]:
    """One tensor at a time, with the fraction of the files that is done."""
    remaining = parts(published)
    done, total = 0, sum(path.stat().st_size for path in shards)
    for name, stored in (tensor for path in shards for tensor in _stored(path)):
        done += stored.nbytes
        # Some files hold a second copy of a tied embedding, or RoPE's frequencies.
        if (name == "lm_head.weight" and published.is_tied) or name.endswith("rotary_emb.inv_freq"):
            continue
        part = remaining.pop(name, None)
        if part is None or part.shape != stored.shape:
            raise unsupported(f"its tensor {name!r:.100} does not fit its config.json")
        yield done / total, _vector(part.name, stored) if stored.ndim == 1 else _matrix(part.name, stored)
    if missing := [name for name, part in remaining.items() if part.is_needed]:
        raise unsupported(f"it lacks the tensor {missing[0]!r}")


def _stored(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    """safetensors cannot hand bfloat16 to numpy, and torch takes longer to import than this takes to run."""
    with path.open("rb") as source:
        header: dict[str, Any] = json.loads(source.read(min(int.from_bytes(source.read(8), "little"), LONGEST_HEADER)))
        header.pop("__metadata__", None)
        start, size = source.tell(), path.stat().st_size
        for name, entry in sorted(header.items(), key=lambda item: item[1]["data_offsets"]):
            if entry["dtype"] not in DTYPES:
                raise unsupported(f"its weights are {entry['dtype']:.20}, and must be one of {', '.join(DTYPES)}")
            first, last = entry["data_offsets"]
            if not 0 <= first <= last <= size - start:
                raise ValueError("The file is cut short.")
            source.seek(start + first)
            yield name, np.frombuffer(source.read(last - first), DTYPES[entry["dtype"]]).reshape(entry["shape"])


def _widened(stored: np.ndarray) -> np.ndarray:
    """bfloat16 is held as uint16, and is the upper half of a float32."""
    floats = (stored.astype(np.uint32) << 16).view(np.float32) if stored.dtype == np.uint16 else stored
    return floats.astype(np.float64)


def _check_size(name: str, largest: float, limit: float) -> None:
    if not largest <= limit:
        raise unsupported(f"its weights for {name!r} are too large, or are not numbers")


def _vector(name: str, stored: np.ndarray) -> dict[str, np.ndarray]:
    rounded = np.rint(_widened(stored) * GAIN_ONE)
    largest = np.abs(rounded).max()
    _check_size(name, largest / GAIN_ONE, LARGEST_GAIN)
    if name.endswith("biases"):
        rounded = np.pad(rounded, (0, -len(rounded) % PANEL))
    return {name: rounded.astype(np.int32 if largest < 2**31 else np.int64)}


def _matrix(name: str, stored: np.ndarray) -> dict[str, np.ndarray]:
    """Padded to whole panels. An added token repeats the last one's weights, so the largest logit stays as it is."""
    row_padding: Any = "edge" if name in ("embedding", "head") else "constant"
    weights, scales = [], []
    for first in range(0, len(stored), ROWS_AT_ONCE):
        block = stored[first : first + ROWS_AT_ONCE]
        block = np.pad(block, ((0, -len(block) % PANEL), (0, 0)), row_padding)
        rows = _widened(np.pad(block, ((0, 0), (0, -block.shape[1] % PANEL)))) * SCALE_ONE
        largest = np.abs(rows).max(1)
        _check_size(name, largest.max() / SCALE_ONE, LARGEST_WEIGHT)
        scale = np.floor(largest / 127) + 1
        weights.append(pack(np.rint(rows / scale[:, None]).astype(np.int8)))
        scales.append(scale.astype(np.int32))
    return {f"{name}.weights": np.concatenate(weights), f"{name}.scales": np.concatenate(scales)}
