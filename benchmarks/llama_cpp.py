"""llama.cpp at 8 bits, given the very weights of one of our models. `llama-bench` must be on PATH."""

import json
import subprocess
from pathlib import Path

import gguf
import numpy as np

from stego.backends.matrix import unpack
from stego.methods.llm.transformer import POSITIONS, Matrix

MATRICES = {
    "attn_q": "query",
    "attn_k": "key",
    "attn_v": "value",
    "attn_output": "output",
    "ffn_gate": "gate",
    "ffn_up": "up",
    "ffn_down": "down",
}


def write(model, path: Path) -> None:
    """Good for timing only: it has no tokeniser, and its heads are not reordered for llama.cpp's RoPE."""
    config, network = model.transformer.config, model.transformer.network
    writer = gguf.GGUFWriter(path, "llama", use_temp_file=True)
    writer.add_context_length(POSITIONS)
    writer.add_embedding_length(config.dim)
    writer.add_block_count(config.n_layers)
    writer.add_feed_forward_length(config.hidden_dim)
    writer.add_head_count(config.n_heads)
    writer.add_head_count_kv(config.n_kv_heads)
    writer.add_layer_norm_rms_eps(config.epsilon)
    writer.add_vocab_size(config.vocab_size)
    writer.add_tokenizer_model("none")

    def add_matrix(name: str, matrix: Matrix) -> None:
        """A block of Q8_0 is a float16 scale and 32 weights."""
        weights = unpack(matrix.weights).view(np.uint8).reshape(len(matrix.scales), -1, 32)
        scales = matrix.scales.astype(np.float16).view(np.uint8).reshape(-1, 1, 2).repeat(weights.shape[1], 1)
        blocks = np.concatenate([scales, weights], 2).reshape(len(weights), -1)
        writer.add_tensor(f"{name}.weight", blocks, raw_dtype=gguf.GGMLQuantizationType.Q8_0)

    add_matrix("token_embd", network.head)
    writer.add_tensor("output_norm.weight", network.norm.astype(np.float32))
    for depth, layer in enumerate(network.layers):
        writer.add_tensor(f"blk.{depth}.attn_norm.weight", layer.attention_norm.astype(np.float32))
        writer.add_tensor(f"blk.{depth}.ffn_norm.weight", layer.ffn_norm.astype(np.float32))
        for theirs, ours in MATRICES.items():
            add_matrix(f"blk.{depth}.{theirs}", getattr(layer, ours))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def token_seconds(path: Path, threads: int, depth: int, tokens: int) -> float:
    """For each of so many tokens, stepped after `depth` others."""
    options = {"model": path, "threads": threads, "n-depth": depth, "n-prompt": 0, "n-gen": tokens, "repetitions": 1}
    command = ["llama-bench", "--output", "json"]
    for name, value in options.items():
        command += [f"--{name}", str(value)]
    [result] = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    return 1 / result["avg_ts"]
