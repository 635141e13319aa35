"""Keeping a loop of small torch operations on the GPU."""

from collections.abc import Callable

import torch

WARM_UP_RUNS = 2


def captured(step: Callable[[], None], device: str | torch.device) -> Callable[[], None]:
    """`step` as a CUDA graph, or itself elsewhere. It must update fixed tensors in place, and is run here first."""
    if not str(device).startswith("cuda"):
        return step
    with torch.cuda.device(device):
        side = torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            for _ in range(WARM_UP_RUNS):
                step()
        torch.cuda.current_stream().wait_stream(side)
        graph = torch.cuda.CUDAGraph()
        # Another thread may be training on the same GPU.
        with torch.cuda.graph(graph, stream=side, capture_error_mode="thread_local"):
            step()
    return graph.replay
