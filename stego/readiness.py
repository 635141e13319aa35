"""Getting a long-running process ready: kernels loaded, and a device that is known to compute the right bits."""

import ctypes.util
import hashlib
import logging

import numpy as np

from stego.backends import devices
from stego.errors import DeviceError
from stego.formats import coder
from stego.hiding import hide
from stego.methods.clls import CllsModel
from stego.methods.clls.batch import Batch
from stego.methods.selection import CANDIDATES
from stego.store import registry

KNOWN_CHARACTERS = 96
KNOWN_DIGEST = "c815d5df15a7b8d5619fdb5ef3f01b11"

logger = logging.getLogger(__name__)


def warm(device: str | None = None) -> None:
    """Load the bundled models and compile their kernels now, so that the first real call does not wait."""
    for name, (method, _) in registry.BUNDLED.items():
        hide("Ready.", "warming up", model=name, device=device if method == "clls" else None)


def best_device() -> str:
    """ "cuda" if there is a GPU and it reproduces the known vector, otherwise "cpu"."""
    if not (ctypes.util.find_library("cuda") or ctypes.util.find_library("nvcuda")):
        return devices.CPU  # without a driver there is no need to import torch
    try:
        check_device("cuda")
    except Exception as error:  # whatever is wrong with the driver or its compiler, the CPU can do the work
        logger.warning("Not using CUDA: %s", error)
        return devices.CPU
    return "cuda"


def check_device(device: str) -> None:
    if known_vector(devices.checked(device)) != KNOWN_DIGEST:
        raise DeviceError(f"The device {device} computes other bits than every other machine.", field="device")


def known_vector(device: str) -> str:
    """A digest of what the bundled LSTM writes for fixed bytes, and of the coder's state after it."""
    model = registry.load_model(registry.DEFAULTS["clls"])
    assert isinstance(model, CllsModel)
    prefixes = [model.prefix(start) for start in model.starts[:CANDIDATES]]
    batch = Batch(model.back_end(device), model.alphabet, prefixes, coder.compressed_stream(bytes(range(100, 200))))
    while batch.characters < KNOWN_CHARACTERS:
        batch.grow()
    return hashlib.sha256(np.array(batch.lanes, "<i8").tobytes()).hexdigest()[:32]
