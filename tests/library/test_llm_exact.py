"""The transformer on seeded random weights, which need no download."""

import hashlib
import os
import random
import subprocess
import sys

import numpy as np
import pytest
import torch

import stego
from benchmarks.llm_random import random_file
from stego.backends import devices
from stego.formats.v1 import llm as llm_1
from stego.formats.v1.llm_window import KEPT, WINDOW, predictions
from stego.formats.v2 import prompts
from stego.store import registry
from stego.store.file import ModelFile
from tests.library.support import PASSPHRASE

SMALL = (2, 4, 2, 576, 2048)
TOKENS = np.random.default_rng(0).integers(0, 2048, 80).tolist()
KNOWN_DIGEST = "e659c9daa49df44688491ce58fbf92ce118e820a85d868c5b44337f3802d8cce"
needs_gpu = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no CUDA device.")]


@pytest.fixture(scope="module")
def small():
    return registry.from_file(random_file(*SMALL))


@pytest.fixture(scope="module", params=["torch:cpu", pytest.param("cuda", marks=needs_gpu)])
def on_torch(request, small):
    """A model and a device. A GPU gets the whole shape of SmolLM2-135M."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # on a busy machine its threads spin for each other through thousands of small operations
    yield (registry.from_file(random_file()) if request.param == "cuda" else small), request.param
    torch.set_num_threads(threads)


def logits(model, size, device="cpu"):
    run = model.transformer.run(len(TOKENS), device)
    batches = (TOKENS[at : at + size] for at in range(0, len(TOKENS), size))
    return np.vstack([run.feed(batch, len(batch)) for batch in batches])


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize("size", [2, 7, 80])
def test_batches_and_threads_change_no_bit(small, monkeypatch, size, threads):
    stepwise = logits(small, 1)
    monkeypatch.setattr(devices, "threads", lambda: threads)
    assert np.array_equal(logits(small, size), stepwise)
    assert len(np.unique(stepwise)) > 1000


@pytest.mark.parametrize("size", [1, 7, 80])
def test_torch_computes_what_numba_does(on_torch, size):
    model, device = on_torch
    assert np.array_equal(logits(model, size, device), logits(model, 80))


def test_texts_cross_between_devices(on_torch):
    model, device = on_torch
    secret = random.Random(0).randbytes(400 if device == "cuda" else 4)  # 400 take many messages
    there = stego.hide(secret, PASSPHRASE, model=model, device=device)
    assert stego.reveal(there.text, PASSPHRASE, model=model) == secret
    here = stego.hide("ok", PASSPHRASE, model=model, topic="gardens")
    assert stego.reveal(here.text, PASSPHRASE, model=model, device=device) == "ok"


def with_every_option(file):
    """A narrower residual stream, biases, query and key norms, headroom, its own epsilon and an untied head."""
    chance, tensors = np.random.default_rng(1), dict(file.tensors)
    for name, tensor in file.tensors.items():
        if name.endswith(("gain", "output.scales", "down.scales")):
            tensors[name] = tensor[:128]
        elif name.endswith(("output.weights", "down.weights")):
            tensors[name] = tensor[:2]
        elif name.endswith(".weights"):
            tensors[name] = tensor[:, :64].copy()
    tensors |= {f"head.{part}": tensors[f"embedding.{part}"][::-1].copy() for part in ("weights", "scales")}
    for name, length in {"query.biases": 256, "key.biases": 128, "query_gain": 64, "key_gain": 64}.items():
        tensors[f"0.{name}"] = chance.integers(-(2**25), 2**25, length)
    tensors["0.headroom"] = np.array([1, 3, 2], np.uint8)
    return ModelFile(file.settings | {"width_panels": 2, "norm_epsilon": 1e-6}, tensors)


@pytest.mark.parametrize("size", [1, 80])
def test_torch_computes_what_numba_does_with_every_option(on_torch, small, size):
    model, device = registry.from_file(with_every_option(small.file)), on_torch[1]
    assert np.array_equal(logits(model, size, device), logits(model, 7))
    assert len(np.unique(logits(model, 7))) > 1000


def digest():
    return hashlib.sha256(logits(registry.from_file(random_file(*SMALL)), 7)).hexdigest()


def test_plain_kernels_change_no_bit():
    call = [sys.executable, "-c", "from tests.library.test_llm_exact import digest; print(digest())"]
    plain = subprocess.check_output(call, env=os.environ | {"NUMBA_CPU_NAME": "generic"}, text=True)
    assert plain.strip() == digest() == KNOWN_DIGEST


def test_a_full_window_of_format_1_starts_again_from_its_last_tokens(on_torch):
    model, device = on_torch
    tokens = (TOKENS * 4)[: WINDOW + 9]
    whole, stepped, fresh = (model.predictor(on) for on in (device, "cpu", "cpu"))
    rows = predictions(whole, (0, 5), [], tokens, range(1, len(tokens)))
    steps = [predictions(stepped, (0, 5), [], tokens, range(at, at + 1))[0] for at in range(1, len(tokens))]
    assert np.array_equal(rows, steps)
    assert np.array_equal(rows[-1], fresh.logits((0, 5), tokens[WINDOW - KEPT : -1])[0])


def test_a_predictor_that_goes_back_and_changes_prompts_gives_what_a_fresh_run_does(small):
    predictor = small.predictor("cpu")
    for prompt, tokens in (((0, 5), TOKENS[:30]), ((0, 5), TOKENS[:9] + [7]), ((0, 6, 8), TOKENS[:4]), ((0, 5), [3])):
        expected = small.transformer.run(40).feed([*prompt, *tokens])
        assert np.array_equal(predictor.logits(prompt, tokens), expected)


def test_a_run_refuses_tokens_past_its_cache(small):
    with pytest.raises(ValueError, match="cache"):
        small.transformer.run(3).feed(TOKENS[:4])


def damaged(good):
    """Each setting and each kind of tensor in turn, missing, cut or at an extreme."""
    for name in good.settings.keys() - {"format", "method"}:
        for value in (None, 0, 3, 2**40):
            yield ModelFile(good.settings | {name: value}, good.tensors)
    for name, tensor in good.tensors.items():
        if not name.startswith(("1.", "0.up", "0.output")):
            extremes = (
                np.full_like(tensor, value) for value in (0, np.iinfo(tensor.dtype).min, np.iinfo(tensor.dtype).max)
            )
            for other in (tensor[:0], tensor[:-1], tensor.astype(np.float32), *extremes):
                yield ModelFile(good.settings, good.tensors | {name: other})


def test_a_damaged_file_is_refused_or_works(small, monkeypatch):
    monkeypatch.setattr(prompts, "PROMPT", "Notes")
    monkeypatch.setattr("stego.methods.base.SAMPLE_TRIES", 1)  # enough to reach every kernel and rule
    refused = 0
    for file in damaged(small.file):
        try:
            model = registry.from_file(file)
            old = llm_1.Passage(llm_1.Rules(model, "gardens", "cpu"), lambda count: ["So", "it", "is", "so"], id)
            assert old.extend() or not model.tokeniser.encode(b" So it is so")
            assert model.sample()
        except stego.ModelError:
            refused += 1
        except stego.InputError:
            pass
    assert refused > 100
