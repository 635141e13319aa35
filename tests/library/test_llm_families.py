"""Each family's converted network and tokeniser against those of `transformers`, on small random models."""

import json

import numpy as np
import pytest
import torch

from stego.methods.llm.conversion import config, headroom, published_tokeniser, tables, weights
from stego.methods.llm.tokeniser import Tokeniser
from stego.methods.llm.transformer import STEPS
from stego.methods.llm.transformer_runs import Transformer
from stego.store.checkpoints import Folder
from stego.store.file import ModelFile
from tests.library import checkpoints

YARN = {"rope_type": "yarn", "rope_theta": 500.0, "factor": 4.0, "original_max_position_embeddings": 256}
NETWORKS = {
    "Qwen 2.5": ("qwen2", {}, torch.bfloat16),
    "Qwen 2.5 with YaRN": ("qwen2", {"rope_parameters": YARN, "max_position_embeddings": 1024}, torch.bfloat16),
    "Qwen 3": ("qwen3", {}, torch.bfloat16),
    "Llama 3": ("llama", {}, torch.bfloat16),
    "Llama with every bias": ("llama", {"attention_bias": True, "mlp_bias": True}, torch.float32),
    "Mistral": ("mistral", {"rope_parameters": {"rope_type": "linear", "rope_theta": 1e4, "factor": 4.0}}, torch.half),
    "a vocabulary past 16 bits": ("qwen2", {"vocab_size": 66_000}, torch.bfloat16),
}
TEXTS = [
    *checkpoints.PROMPTS.values(),
    "I'LL pay 20245 in  2024,   or\t1999!!\r\n\r\n  (ok?) “naïve” ½ ３ 你好，世界。 🙂🙂 x\xa0y \n",
]


def converted(folder, with_headroom=True):
    published = config.read(folder / "config.json")
    tensors = tables.tables(published.config.head_dim, published.rope)
    for _, more in weights.converted(Folder(folder).weights(), published):
        tensors |= more
    if with_headroom:
        tensors |= headroom.tensors(published.config, tensors)
    return ModelFile(published.config.settings(), tensors)


def error(file, reference):
    """Of the logits, as a share of their spread."""
    tokens = np.random.default_rng(0).integers(0, reference.config.vocab_size, 100).tolist()
    expected = reference(torch.tensor([tokens])).logits[0].numpy()
    logits = Transformer(file).run(len(tokens)).feed(tokens, len(tokens)) / STEPS
    return np.abs(logits[:, : expected.shape[1]] - expected).mean() / expected.std()


@pytest.mark.parametrize("case", NETWORKS)
def test_the_logits_are_those_of_transformers(tmp_path, case):
    family, changes, dtype = NETWORKS[case]
    reference = checkpoints.network(family, **changes)
    checkpoints.save(tmp_path, reference, dtype)
    assert len(list(tmp_path.glob("*.safetensors"))) > 1
    assert error(converted(tmp_path), reference) < 0.04


def test_keys_values_and_gains_as_large_as_qwens_are_not_clipped(tmp_path):
    reference = checkpoints.network("qwen2")
    layer = reference.model.layers[0]
    for part in ("weight", "bias"):
        getattr(layer.self_attn.k_proj, part).mul_(4)
        getattr(layer.self_attn.v_proj, part).mul_(2)
    layer.input_layernorm.weight.mul_(256)
    layer.self_attn.q_proj.weight.div_(2**18)
    layer.self_attn.q_proj.bias.div_(2**10)
    layer.self_attn.o_proj.weight.div_(2**9)
    checkpoints.save(tmp_path, reference)
    assert error(converted(tmp_path), reference) < 0.04
    assert error(converted(tmp_path, with_headroom=False), reference) > 0.2


def test_a_config_of_transformers_4_means_the_same(tmp_path):
    checkpoints.save(tmp_path, checkpoints.network("llama"))
    newer, stated = converted(tmp_path).id, json.loads((tmp_path / "config.json").read_text())
    stated["rope_scaling"] = stated.pop("rope_parameters")
    stated["rope_theta"] = stated["rope_scaling"].pop("rope_theta")
    del stated["head_dim"]
    (tmp_path / "config.json").write_text(json.dumps(stated))
    assert converted(tmp_path).id == newer


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    return config.read(checkpoints.save(tmp_path_factory.mktemp("any"), checkpoints.network("llama")) / "config.json")


def ours(stated, published, tmp_path):
    (tmp_path / "tokenizer.json").write_text(stated)
    return Tokeniser(published_tokeniser.converted(tmp_path / "tokenizer.json", published), published.config.vocab_size)


@pytest.mark.parametrize("splitting", ["gpt2", "smollm", "llama3", "qwen2", "sentencepiece"])
def test_the_tokens_are_those_of_tokenizers(published, tmp_path, splitting):
    reference = checkpoints.tokeniser(splitting)
    tokeniser = ours(reference.to_str(), published, tmp_path)
    for text in TEXTS:
        text = text.replace("है,", "है ,")  # the one intended difference: a vowel sign never joins a comma
        assert tokeniser.encode(text.encode()) == reference.encode(text).ids
    assert tokeniser.decode(tokeniser.encode(b"caf\xc3 \xff<|endoftext|>")) == b"caf\xc3 \xff<|endoftext|>"


def test_llama_3_takes_a_word_that_is_a_token_even_if_no_merge_makes_it(published, tmp_path):
    stated = json.loads(checkpoints.tokeniser("llama3").to_str())
    stated["model"]["vocab"]["Ġzebra"] = 990
    assert ours(json.dumps(stated), published, tmp_path).encode(b" zebra") == [990]
    stated["model"]["ignore_merges"] = False
    assert len(ours(json.dumps(stated), published, tmp_path).encode(b" zebra")) > 1
