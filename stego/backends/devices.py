"""The names of devices, and the CPU's threads."""

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba

from stego import extras
from stego.errors import DeviceError

CPU = "cpu"
TORCH_ON_CPU = "torch:cpu"  # the GPU's code without a GPU, for comparing bits
CPU_QUOTA_FILE = Path("/sys/fs/cgroup/cpu.max")

T = TypeVar("T")


def checked(device: str | None) -> str:
    if device in (None, CPU):
        return CPU
    if not isinstance(device, str) or not re.fullmatch(rf"cuda(:\d{{1,2}})?|{TORCH_ON_CPU}", device):
        raise DeviceError(f"There is no device {device!r}. Use cpu, cuda or cuda:N.", field="device")
    extras.require("A GPU", "torch", field="device")
    if device != TORCH_ON_CPU:
        import torch

        if (torch.device(device).index or 0) >= torch.cuda.device_count():
            raise DeviceError(f"PyTorch finds no {device} here. Leave the device out to use the CPU.", field="device")
    return device


def torch_device(device: str) -> Any:
    import torch

    return torch.device(device.removeprefix("torch:"))


def or_on_cpu(work: Callable[[str], T], device: str) -> T:
    """Out of GPU memory, do the work again on the CPU, which gives the same bits."""
    if device != CPU:
        import torch

        try:
            return work(device)
        except RuntimeError as error:
            # The driver and cuBLAS report their own failures to allocate, in words only.
            if not isinstance(error, torch.OutOfMemoryError) and not re.search(
                "out of memory|ALLOC_FAILED", str(error)
            ):
                raise
        torch.cuda.empty_cache()
    return work(CPU)


def threads() -> int:
    """NUMBA_NUM_THREADS, or as many cores as this thread may run on and its container may use, if those are fewer."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _quota() or cores, int(numba.config.NUMBA_NUM_THREADS))  # type: ignore[attr-defined]


@cache
def _quota() -> int | None:
    """Whole cores, as by `docker run --cpus`. More threads would spend the quota on waiting for each other."""
    try:
        allowed, period = map(int, CPU_QUOTA_FILE.read_text().split())
    except (OSError, ValueError):  # it says "max" where there is none
        return None
    return max(1, allowed // period)


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """One for each process, because threads do not survive a fork."""
    return ThreadPoolExecutor(thread_name_prefix="stego")


def submit(work: Callable[..., object], *arguments: object) -> Future[object]:
    return _pool(os.getpid()).submit(work, *arguments)


def spread(work: Callable[[T], object], parts: Sequence[T]) -> None:
    """Do every part. The caller works too, and takes over what a thread on a busy core has not begun."""
    waiting = iter(parts)

    def drain() -> None:
        for part in waiting:
            work(part)

    helpers = [submit(drain) for _ in range(min(threads(), len(parts)) - 1)]
    drain()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
