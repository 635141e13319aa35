"""What a model file says of itself, and what is checked when one is loaded."""

import dataclasses
import json

import numpy as np
import pytest
import safetensors.numpy
import safetensors.torch
import torch
import transformers

import stego
from stego.methods.clls import lstm
from stego.methods.llm.conversion import config
from stego.methods.llm.transformer import STEPS
from stego.methods.llm.transformer_runs import Transformer
from stego.progress import Reporter
from stego.store import pretrained, registry
from stego.store.file import ModelFile
from stego.store.installing import convert
from tests.library.support import BUNDLED, cause, refusal
from tests.library.test_llm_install import folder  # noqa: F401 (a fixture)

TENSORS = {"odd": np.arange(3, dtype=np.int8), "wide": np.arange(6).reshape(2, 3), "none": np.zeros(0, np.uint8)}


def flip_last_bit(source, target):
    data = source.read_bytes()
    target.write_bytes(data[:-1] + bytes([data[-1] ^ 1]))


@pytest.mark.parametrize("mapped_bytes", [0, 10**6], ids=["mapped", "read"])
def test_a_file_comes_back_as_it_was_written(tmp_path, monkeypatch, mapped_bytes):
    monkeypatch.setattr("stego.store.file.MAPPED_BYTES", mapped_bytes)
    written = ModelFile({"name": "x"}, TENSORS)
    written.write(tmp_path / "m")
    file = ModelFile.read(tmp_path / "m")
    assert (file.id, file.format) == (written.id, 2)
    assert all(np.array_equal(file.tensors[name], tensor) for name, tensor in TENSORS.items())


def test_a_file_that_disagrees_with_its_own_id_is_refused(tmp_path):
    stego.load_model("gutenberg").file.write(tmp_path / "export")
    assert stego.load_model(tmp_path / "export").file.format == 1
    flip_last_bit(tmp_path / "export", tmp_path / "copy")
    with pytest.raises(stego.ModelError, match="its own id"):
        stego.load_model(tmp_path / "copy")


def test_a_file_that_states_no_id_opens_and_one_of_a_later_format_does_not(tmp_path):
    for version in (1, 3):
        safetensors.numpy.save_file(TENSORS, tmp_path / str(version), {"stego": json.dumps({"format": version})})
    assert ModelFile.read(tmp_path / "1").id == ModelFile({"format": 1}, TENSORS).id
    with pytest.raises(stego.ModelError, match="newer"):
        ModelFile.read(tmp_path / "3")


@pytest.mark.parametrize("name", registry.BUNDLED)
def test_a_bundled_model_must_have_its_pinned_id(tmp_path, monkeypatch, name):
    assert stego.load_model(name).id == registry.BUNDLED[name][1]
    flip_last_bit(registry.BUNDLE / f"{name}.safetensors", tmp_path / f"{name}.safetensors")
    monkeypatch.setattr(registry, "BUNDLE", tmp_path)
    with pytest.raises(stego.ModelError, match="damaged. Install stegoweb again"):
        stego.load_model(name)


def test_the_bundled_files_stay_small():
    assert list(registry.BUNDLED) == BUNDLED
    assert sum(path.stat().st_size for path in registry.BUNDLE.iterdir()) <= 25_000_000


@pytest.mark.parametrize("sign", [1, -1])
def test_an_lstm_whose_sums_could_overflow_is_refused(sign):
    good = stego.load_model("everyday").file

    def with_a_row_of(total):
        weights = good.tensors["second.weights"].copy()
        weights[7] = sign * np.clip(total - 127 * np.arange(weights.shape[1]), 0, 127)
        assert np.abs(weights[7].astype(np.int64)).sum() == total
        return ModelFile(good.settings, good.tensors | {"second.weights": weights})

    heaviest = np.iinfo(np.int32).max // (lstm.ONE - 1)  # that a row of the largest hidden values can bear
    assert heaviest >= lstm.HEAVIEST_ROW
    assert registry.from_file(with_a_row_of(lstm.HEAVIEST_ROW)).sample()
    assert cause(refusal(registry.from_file, with_a_row_of(heaviest + 1))) == ("invalid_model", "model")


def test_the_large_model_fits_the_limits():
    published = config.read(pretrained.SOURCES["smollm2-1.7b"].config)
    sizes, rope_theta = published.config, published.rope["rope_theta"]
    assert (sizes.dim, sizes.n_kv_heads, sizes.head_dim, rope_theta) == (2048, 32, 64, 130_000)
    converted_bytes = pretrained.SOURCES["smollm2-1.7b"].download_bytes * 0.51
    assert converted_bytes < min(stego.limits.MODEL_BYTES, registry.MEMORY_MB * 10**6)


@pytest.mark.parametrize(("n_heads", "n_kv_heads"), [(4, 2), (1, 1)], ids=["heads of 32", "heads of 128"])
def test_a_converted_model_of_another_shape_agrees_with_transformers(folder, tmp_path, n_heads, n_kv_heads):  # noqa: F811
    large = pretrained.SOURCES["smollm2-1.7b"]
    published = json.loads(large.config.read_text()) | {"vocab_size": 1024, "rope_theta": 50, "initializer_range": 0.1}
    published |= {"hidden_size": 128, "intermediate_size": 192, "num_hidden_layers": 2}
    published |= {"num_attention_heads": n_heads, "num_key_value_heads": n_kv_heads}
    torch.manual_seed(0)
    reference = transformers.LlamaForCausalLM(transformers.LlamaConfig(**published)).float()
    weights = {name: tensor.detach().bfloat16() for name, tensor in reference.named_parameters()}
    safetensors.torch.save_file(weights, tmp_path / "model.safetensors")
    (tmp_path / "config.json").write_text(json.dumps(published))
    (tmp_path / "tokenizer.json").symlink_to(folder / "tokenizer.json")

    file = convert("tiny", dataclasses.replace(large, config=tmp_path / "config.json"), tmp_path, Reporter())
    tokens = list(range(300, 340))
    logits = Transformer(file).run(len(tokens)).feed(tokens, len(tokens)) / STEPS
    expected = reference(torch.tensor([tokens])).logits[0].detach().numpy()
    assert np.abs(logits - expected).mean() < 0.05 * expected.std()
    assert file.format == 2 and not file.lines("starts")
    assert not {"margin", "coolness", "word_counts", "prompt.cover"} & {*file.settings, *file.tensors}
