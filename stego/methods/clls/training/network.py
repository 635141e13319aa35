"""The character LSTM in floating point, and its training loop."""

import copy
import math
from collections.abc import Callable

import numpy as np
import torch
from torch import nn

from stego.methods.clls.training.presets import Preset

EMBEDDING = 64
FEWEST_STEPS = 40  # in an epoch, so that a small corpus is still learned
HELD_OUT_WINDOW = 2048


class FloatLstm(nn.Module):
    def __init__(self, symbols: int, units: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.embedding = nn.Embedding(2 * symbols, EMBEDDING)
        self.lstm = nn.LSTM(EMBEDDING, units, num_layers=2, dropout=dropout, batch_first=True)
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Linear(units, symbols)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        """[batch, time] -> logits [batch, time, symbols]"""
        return self.head(self.dropout(self.lstm(self.embedding(inputs))[0]))


def held_out_windows(inputs: np.ndarray) -> np.ndarray:
    """[windows, time]: each is read from a blank state."""
    size = min(HELD_OUT_WINDOW, len(inputs))
    return inputs[: len(inputs) // size * size].reshape(-1, size)


def bits_per_character(logits: torch.Tensor, windows: torch.Tensor) -> torch.Tensor:
    """`logits` are those after each input of the windows but the last."""
    return nn.functional.cross_entropy(logits.flatten(0, 1), windows[:, 1:].flatten() % logits.shape[-1]) / math.log(2)


def fit(
    network: FloatLstm,
    text: np.ndarray,
    held_out: np.ndarray,
    preset: Preset,
    on_step: Callable[[int, float], None],
    on_epoch: Callable[[int, float], None],
) -> float:
    """Train in place, keep the best epoch, and return its held-out bits per character.

    The callbacks get the epoch, and the fraction of all the work or that epoch's held-out figure.
    """
    device = network.head.weight.device
    data, windows = torch.tensor(text, dtype=torch.uint8, device=device), torch.tensor(held_out, device=device)
    steps = min(max(FEWEST_STEPS, len(text) // (preset.batch * preset.window)), preset.most_steps or len(text))
    optimiser = torch.optim.AdamW(
        network.parameters(), preset.learning_rate, (0.9, 0.99), weight_decay=preset.weight_decay
    )
    last = steps * preset.epochs
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.02 * last + 1), 1 - step / last) if preset.annealed else 1.0
    )
    offsets = torch.arange(preset.window + 1, device=device)
    # Twice as fast on a CPU that has the instructions, and far slower on one that has not.
    halved = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    best, best_weights = math.inf, network.state_dict()
    for epoch in range(1, preset.epochs + 1):
        network.train()
        for step in range(steps):
            batch = data[torch.randint(len(data) - preset.window, (preset.batch, 1), device=device) + offsets].long()
            optimiser.zero_grad()
            with torch.autocast("cpu", torch.bfloat16, enabled=halved):
                loss = bits_per_character(network(batch[:, :-1]), batch)
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            on_step(epoch, ((epoch - 1) * steps + step + 1) / last)
        network.eval()
        with torch.no_grad():
            bits = sum(len(w) * bits_per_character(network(w[:, :-1]), w).item() for w in windows.split(64)) / len(
                windows
            )
        if bits < best:
            best, best_weights = bits, copy.deepcopy(network.state_dict())
        on_epoch(epoch, bits)
    network.load_state_dict(best_weights)
    return best
