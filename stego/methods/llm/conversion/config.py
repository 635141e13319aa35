"""A published model's config.json, as far as the transformer needs it. What it cannot run is refused by name."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from stego.backends.matrix import PANEL
from stego.errors import ModelError
from stego.methods.llm import transformer
from stego.methods.llm.conversion import rope
from stego.methods.llm.transformer import Config

# By `model_type`: what `transformers` assumes where a config.json is silent.
FAMILIES: dict[str, dict[str, Any]] = {
    "llama": {},
    "mistral": {"num_key_value_heads": 8},
    "qwen2": {"num_key_value_heads": 32, "use_sliding_window": False},
    "qwen3": {"num_key_value_heads": 32, "use_sliding_window": False, "head_dim": 128},
}
DEFAULTS = {"hidden_act": "silu", "rms_norm_eps": 1e-6, "tie_word_embeddings": False, "use_sliding_window": True}


class Published(NamedTuple):
    config: Config  # with the next two sizes rounded up to whole panels
    hidden_dim: int
    vocab_size: int
    rope: dict[str, Any]
    has_head_norms: bool
    is_tied: bool  # whether the embedding is the output layer too
    first_token: int | None  # of a document

    @property
    def file_bytes(self) -> int:
        """Nearly: a byte for each weight."""
        config = self.config
        layer = 2 * config.query_dim + 2 * config.kv_dim + 3 * config.hidden_dim
        return config.dim * (config.n_layers * layer + config.vocab_size * (1 if self.is_tied else 2))


def unsupported(reason: str) -> ModelError:
    return ModelError(f"This model cannot be converted: {reason}.", field="model", code="unsupported_model")


def read(path: Path) -> Published:
    stated = json.loads(path.read_bytes())
    family = stated.get("model_type")
    if family not in FAMILIES:
        raise unsupported(f"its type is {family!r:.60}, and only these can be: {', '.join(FAMILIES)}")
    published = DEFAULTS | FAMILIES[family] | stated
    _check_architecture(published)
    n_heads = _size(published, "num_attention_heads", transformer.MAX_HEADS)
    dim = _size(published, "hidden_size", transformer.MAX_DIM)
    published["head_dim"] = published.get("head_dim") or dim // n_heads
    published["num_key_value_heads"] = published.get("num_key_value_heads") or n_heads
    hidden_dim = _size(published, "intermediate_size", transformer.MAX_HIDDEN_DIM)
    vocab_size = _size(published, "vocab_size", transformer.MAX_VOCAB_SIZE)
    config = Config(
        n_layers=_size(published, "num_hidden_layers", transformer.MAX_LAYERS),
        n_heads=n_heads,
        n_kv_heads=_size(published, "num_key_value_heads", n_heads),
        head_dim=_size(published, "head_dim", transformer.MAX_HEAD_DIM),
        hidden_dim=hidden_dim + -hidden_dim % PANEL,
        vocab_size=vocab_size + -vocab_size % PANEL,
        dim=dim,
        epsilon=float(published["rms_norm_eps"]),
    )
    _check_shape(config)
    first_token = published.get("bos_token_id")
    is_tied = bool(published["tie_word_embeddings"])
    return Published(config, hidden_dim, vocab_size, _rope(published), family == "qwen3", is_tied, first_token)


def _size(published: dict[str, Any], name: str, most: int) -> int:
    value = published.get(name)
    if type(value) is not int or not 1 <= value <= most:
        raise unsupported(f"its {name} is {value!r:.60}, and must be from 1 to {most:,}")
    return value


def _check_architecture(published: dict[str, Any]) -> None:
    for architecture in published.get("architectures") or []:
        if not architecture.endswith("ForCausalLM"):
            raise unsupported(f"it is a {architecture:.60}, which writes no text")
    if published.get("quantization_config"):
        raise unsupported("it is already quantised. Name the model that it was made from")
    if published["hidden_act"] != "silu":
        raise unsupported(f"its hidden_act is {published['hidden_act']!r:.60}, and must be 'silu'")
    window = published["use_sliding_window"] and published.get("sliding_window")
    if window and window < transformer.POSITIONS:
        raise unsupported(f"its sliding_window is {window}, and must be {transformer.POSITIONS:,} at least")


def _check_shape(config: Config) -> None:
    if config.dim % PANEL or config.kv_dim % PANEL:
        raise unsupported(f"its hidden_size, and its num_key_value_heads times head_dim, must be multiples of {PANEL}")
    if config.head_dim % 2 or config.n_heads % config.n_kv_heads:
        raise unsupported("its head_dim must be even, and its num_attention_heads a multiple of num_key_value_heads")
    if not 1e-12 <= config.epsilon <= 1:
        raise unsupported(f"its rms_norm_eps is {config.epsilon}")


def _rope(published: dict[str, Any]) -> dict[str, Any]:
    """`transformers` 5 writes `rope_parameters`. Earlier versions wrote `rope_theta` and `rope_scaling`."""
    outer = {
        "rope_theta": published.get("rope_theta", 10_000),
        "partial_rotary_factor": published.get("partial_rotary_factor"),
        "original_max_position_embeddings": published.get("max_position_embeddings"),
    }
    parameters = outer | (published.get("rope_scaling") or published.get("rope_parameters") or {})
    kind = parameters.setdefault("rope_type", parameters.get("type", "default"))
    if kind not in rope.SCALINGS:
        raise unsupported(f"its rope_type is {kind!r:.60}, and only these can be: {', '.join(rope.SCALINGS)}")
    if parameters["partial_rotary_factor"] not in (None, 1):
        raise unsupported("it has a partial_rotary_factor")
    if parameters.get("mscale") and parameters.get("mscale_all_dim"):
        raise unsupported("its RoPE has an mscale_all_dim")
    return parameters
