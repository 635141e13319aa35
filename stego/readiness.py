"""Getting a long-running process ready: kernels loaded, and a device that is known to compute the right bits."""

import ctypes.util
import hashlib
import logging

import numpy as np

from stego.backends import devices
from stego.backends.matrix import PANEL, multiply_in_halves
from stego.errors import DeviceError
from stego.formats.v2.bits import STREAM_BYTES
from stego.hiding import hide
from stego.methods.base import Coding, Lane
from stego.methods.llm import passes
from stego.store import registry

KNOWN_MODEL = "gutenberg"  # pinned to its id, whatever the default is
KNOWN_SENTENCES = 16
KNOWN_DIGEST = "c6a5b6590724be2e0774ba1b10632e62"

logger = logging.getLogger(__name__)


def warm(device: str | None = None) -> None:
    """Load the bundled models and compile their kernels now, so that the first real call does not wait."""
    for name in registry.BUNDLED:
        hide("Ready.", "warming up the kernels", model=name, candidates=1, device=device)
    if any(info.installed and info.method == "llm" for info in registry.list_models()):
        passes.load_kernels()


def best_device() -> str:
    """ "cuda" if there is a GPU and it reproduces the known vector, otherwise "cpu"."""
    if not has_cuda_driver():
        return devices.CPU  # without a driver there is no need to import torch
    try:
        check_device("cuda")
    except Exception as error:  # whatever is wrong with the driver, the CPU can do the work
        logger.warning("Not using CUDA: %s", error)
        return devices.CPU
    return "cuda"


def has_cuda_driver() -> bool:
    return bool(ctypes.util.find_library("cuda") or ctypes.util.find_library("nvcuda"))


def check_device(device: str) -> None:
    device = devices.checked(device)
    if known_vector(device) != KNOWN_DIGEST or (device != devices.CPU and not _multiplies_exactly(device)):
        raise DeviceError(f"The device {device} computes other bits than every other machine.", field="device")


def _multiplies_exactly(device: str) -> bool:
    """The transformer's product, which the LSTM does not use, on weights and activations at their extremes too."""
    import torch

    chance = np.random.default_rng(0)
    x, weights = chance.integers(-32767, 32768, (5, 8 * PANEL)), chance.integers(-128, 128, (PANEL, 8 * PANEL), np.int8)
    x[0], x[1], weights[0], weights[1] = 32767, -32767, 127, -128
    tensors = (torch.tensor(array, device=devices.torch_device(device)) for array in (x, weights))
    return np.array_equal(multiply_in_halves(*tensors).cpu().numpy(), x @ weights.T)


def known_vector(device: str) -> str:
    """A digest of the shares of the sentences that a bundled LSTM writes for fixed bytes."""
    engine = registry.load_model(KNOWN_MODEL).engine(device)
    streams = (hashlib.shake_128(bytes([number])).digest(STREAM_BYTES) for number in range(KNOWN_SENTENCES))
    written = engine.write([Lane(engine.fresh, stream) for stream in streams], Coding())
    return hashlib.sha256(b"".join(new.shares.astype("<i8").tobytes() for new in written if new)).hexdigest()[:32]
