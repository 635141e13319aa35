import json
import random

import numpy as np
import pytest
import torch

import stego
from stego import readiness
from stego.backends import devices, matrix
from stego.formats import coder
from stego.methods.clls.batch import Batch
from tests.library.support import MESSAGE, PASSPHRASE, command

needs_gpu = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no CUDA device.")]
torch_devices = pytest.mark.parametrize("device", ["torch:cpu", pytest.param("cuda", marks=needs_gpu)])


@pytest.mark.parametrize(("rows", "inputs", "kind"), [(1, 2, np.int32), (9, 512, np.int32), (9, 1536, np.int64)])
def test_the_product_is_exact_at_the_extremes(rows, inputs, kind):
    chance = np.random.default_rng(0)
    weights = chance.integers(-127, 128, (100, inputs), np.int8)
    x = chance.integers(-32767, 32768, (rows, inputs), np.int16)
    weights[0], weights[1], x[0] = 127, -127, 32767
    out = np.empty((rows, 128), kind)
    matrix.multiply(x, matrix.pack(weights), out)
    expected = x.astype(np.int64) @ weights.T.astype(np.int64)
    assert np.array_equal(out[:, :100], expected)
    assert np.array_equal(matrix.multiply_tensors(torch.tensor(x), torch.tensor(weights).double()), expected)


def written(device, lanes, bits, stream):
    model = stego.load_model("gutenberg")
    batch = Batch(model.back_end(device), model.alphabet, [model.prefix(s) for s in model.starts[:lanes]], stream, bits)
    while not batch.lanes.complete.all():
        batch.grow()
    return [batch.text(lane) for lane in range(lanes)], batch.candidates(1)


@torch_devices
@pytest.mark.parametrize("bits", [0, 2])
def test_torch_writes_what_numba_writes(device, bits):
    stream, lanes = coder.payload_stream(random.Random(0).randbytes(20)), 70 if device == "cuda" else 5
    texts, candidates = written(device, lanes, bits, stream)
    expected_texts, expected_candidates = written("cpu", lanes, bits, stream)
    assert texts == expected_texts
    assert [c.characters for c in candidates] == [c.characters for c in expected_candidates]


@torch_devices
def test_torch_reads_the_logits_that_numba_reads(device):
    model, symbols = stego.load_model("gutenberg"), np.random.default_rng(0).integers(0, 37, 300)
    read = model.back_end(device).reader()
    logits = np.concatenate((read(symbols[:256]), read(symbols[256:])))
    assert np.array_equal(logits, model.back_end("cpu").reader()(symbols))


@torch_devices
def test_texts_cross_between_devices(device):
    readiness.check_device(device)
    assert stego.reveal(stego.hide(MESSAGE, PASSPHRASE, device=device, candidates=3).text, PASSPHRASE) == MESSAGE
    assert stego.reveal(stego.hide(MESSAGE, PASSPHRASE).text, PASSPHRASE, device=device) == MESSAGE


def test_batch_size_changes_no_bit():
    stream = coder.payload_stream(bytes(range(30)))
    assert (
        written("cpu", 1, 0, stream)[0] == written("cpu", 7, 0, stream)[0][:1] == written("cpu", 60, 0, stream)[0][:1]
    )


def test_texts_cross_to_a_process_with_plain_kernels_and_one_thread():
    plain = {
        "NUMBA_CPU_NAME": "generic",
        "ATEN_CPU_CAPABILITY": "default",
        "NUMBA_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
    }
    for method in ("clls", "stbs"):
        here = stego.hide(MESSAGE, PASSPHRASE, method=method)
        assert (
            command("reveal", "--serial", here.serial or "", data=here.text.encode(), **plain).stdout
            == MESSAGE.encode()
        )
        there = json.loads(
            command("hide", "--json", "--method", method, "--candidates", 7, data=MESSAGE.encode(), **plain).stdout
        )
        assert stego.reveal(there["text"], PASSPHRASE, serial=there["serial"]) == MESSAGE


def test_a_device_that_disagrees_is_not_used(monkeypatch):
    readiness.check_device("cpu")
    assert stego.best_device() == ("cuda" if torch.cuda.is_available() else "cpu")
    monkeypatch.setattr(readiness, "KNOWN_DIGEST", "another")
    with pytest.raises(stego.DeviceError, match="other bits"):
        readiness.check_device("cpu")
    assert stego.best_device() == "cpu"


def test_out_of_memory_falls_back_to_the_cpu():
    def work(device):
        if device != "cpu":
            raise torch.OutOfMemoryError
        return "done"

    assert devices.or_on_cpu(work, "torch:cpu") == "done"


@pytest.mark.parametrize("device", [pytest.param("cuda", marks=needs_gpu)])
def test_a_full_gpu_still_hides(device):
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(0.0)
    try:
        failures = torch.cuda.memory_stats().get("num_ooms", 0)
        hidden = stego.hide(MESSAGE, PASSPHRASE, device=device, candidates=200, bits=1)
        assert torch.cuda.memory_stats()["num_ooms"] > failures
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert stego.reveal(hidden.text, PASSPHRASE) == MESSAGE
