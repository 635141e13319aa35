import json
import random

import numpy as np
import pytest
import torch

import stego
from stego import readiness
from stego.backends import devices, matrix
from stego.formats.v2.bits import STREAM_BYTES
from stego.methods.base import Coding, Lane
from stego.methods.clls import lstm, on_torch
from stego.store import registry
from tests.library.support import MESSAGE, PASSPHRASE, command, refusal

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
    assert np.array_equal(matrix.multiply_in_halves(torch.tensor(x).long(), torch.tensor(weights)), expected)


@pytest.fixture(autouse=True)
def one_torch_thread():
    """On a busy machine its threads spin for each other through thousands of small operations."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def written(device, lanes, bits=0, name="gutenberg"):
    engine, chance = stego.load_model(name).engine(device), random.Random(0)
    sentences = engine.write([Lane(engine.fresh, chance.randbytes(STREAM_BYTES)) for _ in range(lanes)], Coding(bits))
    return [new and (new.spelling, new.shares.tolist(), new.context.cells.tolist()) for new in sentences]


@torch_devices
@pytest.mark.parametrize(("name", "bits"), [("gutenberg", 0), ("gutenberg", 2), ("everyday", 0)])
def test_torch_writes_what_numba_writes(device, name, bits):
    lanes = 70 if device == "cuda" else 3
    expected = written("cpu", lanes, bits, name)
    assert any(expected) and written(device, lanes, bits, name) == expected


@torch_devices
def test_torch_reads_the_logits_that_numba_reads(device):
    net, symbols = stego.load_model("gutenberg").net, np.random.default_rng(0).integers(0, 37, 100)
    runner, state = on_torch.TorchLstmRunner(net, device), lstm.blank_state(net, 1)
    logits = np.concatenate((runner.read(state, symbols[:60]), runner.read(state, symbols[60:])))
    assert np.array_equal(logits, lstm.read(net, lstm.blank_state(net, 1), symbols))


@torch_devices
def test_texts_cross_between_devices(device):
    readiness.check_device(device)
    there, here = (stego.hide("ok", PASSPHRASE, model="gutenberg", device=on, candidates=2) for on in (device, "cpu"))
    assert stego.reveal(there.text, PASSPHRASE, model="gutenberg") == "ok"
    assert stego.reveal(here.text, PASSPHRASE, model="gutenberg", device=device) == "ok"


@pytest.mark.parametrize("threads", [1, 3])
def test_batch_size_and_threads_change_no_bit(monkeypatch, threads):
    most = written("cpu", 60)
    monkeypatch.setattr(devices, "threads", lambda: threads)
    assert written("cpu", 1) == most[:1] and written("cpu", 7) == most[:7]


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


@pytest.fixture
def pretended_gpu(monkeypatch):
    """A driver, and torch on the CPU wherever CUDA is asked for."""
    monkeypatch.setattr(readiness, "has_cuda_driver", lambda: True)
    monkeypatch.setattr(devices, "checked", lambda device: devices.TORCH_ON_CPU)


def test_the_best_device_is_the_gpu_if_there_is_one():
    readiness.check_device("cpu")
    assert stego.best_device() == ("cuda" if torch.cuda.is_available() else "cpu")


def test_a_device_is_used_only_while_it_agrees(pretended_gpu, monkeypatch):
    def one_logit_off(*arguments):
        *state, logits = advance(*arguments)
        logits[:, 1] += 1
        return *state, logits

    advance = lstm.advance_tensors
    assert stego.best_device() == "cuda"
    monkeypatch.setattr(lstm, "advance_tensors", one_logit_off)
    assert isinstance(refusal(readiness.check_device, "cuda"), stego.DeviceError)
    assert stego.best_device() == "cpu"


def test_a_device_whose_int8_product_is_wrong_is_not_used(pretended_gpu, monkeypatch):
    monkeypatch.setattr(readiness, "multiply_in_halves", lambda x, weights: matrix.multiply_in_halves(x ^ 1, weights))
    assert stego.best_device() == "cpu"


def test_a_device_that_crashes_is_not_used(pretended_gpu, monkeypatch):
    monkeypatch.setattr(lstm, "advance_tensors", lambda *_: 1 / 0)
    assert stego.best_device() == "cpu"


def test_out_of_memory_falls_back_to_the_cpu():
    def work(device):
        if device != "cpu":
            raise torch.OutOfMemoryError
        return "done"

    assert devices.or_on_cpu(work, "torch:cpu") == "done"


@pytest.mark.parametrize("device", [pytest.param("cuda", marks=needs_gpu)])
def test_a_full_gpu_still_hides(device):
    model = registry.from_file(stego.load_model("gutenberg").file)  # with nothing of its own on the GPU yet
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(0.0)
    try:
        failures = torch.cuda.memory_stats().get("num_ooms", 0)
        hidden = stego.hide(MESSAGE, PASSPHRASE, device=device, candidates=200, bits=1, model=model)
        assert torch.cuda.memory_stats()["num_ooms"] > failures
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert stego.reveal(hidden.text, PASSPHRASE) == MESSAGE
