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
from stego.methods.llm.context import KEPT, WINDOW, Context, Prompt
from stego.store import registry
from stego.store.file import ModelFile
from tests.library.support import MESSAGE, PASSPHRASE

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
    secret = random.Random(0).randbytes(400 if device == "cuda" else 4)  # 400 take more than a window of tokens
    there = stego.hide(secret, PASSPHRASE, model=model, device=device)
    assert stego.reveal(there.text, PASSPHRASE, model=model) == secret
    here = stego.hide(MESSAGE, PASSPHRASE, model=model, topic="gardens")
    assert stego.reveal(here.text, PASSPHRASE, model=model, topic="gardens", device=device) == MESSAGE


def digest():
    return hashlib.sha256(logits(registry.from_file(random_file(*SMALL)), 7)).hexdigest()


def test_plain_kernels_change_no_bit():
    call = [sys.executable, "-c", "from tests.library.test_llm_exact import digest; print(digest())"]
    plain = subprocess.check_output(call, env=os.environ | {"NUMBA_CPU_NAME": "generic"}, text=True)
    assert plain.strip() == digest() == KNOWN_DIGEST


def test_a_full_window_starts_again_from_its_last_tokens(on_torch):
    model, device = on_torch
    tokens = (TOKENS * 4)[: WINDOW + 9]
    whole, stepped, fresh = (Context(Prompt(model.transformer, [0, 5], on)) for on in (device, "cpu", "cpu"))
    assert np.array_equal(whole.read(tokens), [stepped.read([token])[0] for token in tokens])
    fresh.read(tokens[WINDOW - KEPT :])
    assert np.array_equal(whole.logits, fresh.logits)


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
    monkeypatch.setattr("stego.methods.llm.writing.MOST_TOKENS", 20)  # enough to reach every kernel and rule
    refused = 0
    for file in damaged(small.file):
        try:
            assert registry.from_file(file).sample()
        except stego.ModelError:
            refused += 1
        except stego.InputError:
            pass
    assert refused > 100
