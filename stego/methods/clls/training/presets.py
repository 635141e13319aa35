"""Sizes and hyperparameters for the character LSTM."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    units: int
    epochs: int
    batch: int
    window: int  # characters that the gradient runs back over
    learning_rate: float
    dropout: float
    weight_decay: float = 0.0
    annealed: bool = True  # warm up, then let the rate fall to nothing
    most_steps: int | None = None  # in an epoch
    temperature: float | None = None  # None: whatever makes covers as unpredictable as the held-out text


PRESETS = {
    "default": Preset(units=256, epochs=8, batch=32, window=128, learning_rate=0.006, dropout=0.0, weight_decay=0.1),
    "long": Preset(units=256, epochs=40, batch=256, window=128, learning_rate=0.006, dropout=0.0, weight_decay=0.1),
    "everyday": Preset(
        units=512, epochs=6, batch=512, window=192, learning_rate=0.004, dropout=0.0, weight_decay=0.1, temperature=1.03
    ),
    "paper-128": Preset(units=128, epochs=12, batch=32, window=50, learning_rate=0.01, dropout=0.5, annealed=False),
    "paper-256": Preset(units=256, epochs=12, batch=32, window=50, learning_rate=0.01, dropout=0.5, annealed=False),
    "tiny": Preset(units=32, epochs=3, batch=32, window=32, learning_rate=0.02, dropout=0.0, most_steps=60),
}
