"""A published model's config.json, as far as the transformer needs it."""

import json
from pathlib import Path

from stego.errors import ModelError
from stego.methods.llm.transformer import EPSILON, Config

# What transformer.py takes for granted, and no model file can change.
ARCHITECTURE = {
    "model_type": "llama",
    "hidden_act": "silu",
    "rms_norm_eps": EPSILON,
    "rope_scaling": None,
    "tie_word_embeddings": True,
}


def read(path: Path) -> tuple[Config, float]:
    """The sizes, and the base of RoPE's frequencies."""
    published = json.loads(path.read_bytes())
    for name, value in ARCHITECTURE.items():
        if published.get(name) != value:
            raise ModelError(f"Only a model whose {name} is {value} can be converted.", field="model")
    config = Config(
        n_layers=published["num_hidden_layers"],
        n_heads=published["num_attention_heads"],
        n_kv_heads=published["num_key_value_heads"],
        head_dim=published["hidden_size"] // published["num_attention_heads"],
        hidden_dim=published["intermediate_size"],
        vocab_size=published["vocab_size"],
        dim=published["hidden_size"],
    )
    return config, published["rope_theta"]
