"""From the trained network to the integer tensors of lstm.py. Floats end here: the tables are stored."""

import numpy as np

from stego.methods.clls.lstm import CURVE, EXP_ENTRIES, EXP_PEAK, GATE_UNIT, HEAVIEST_ROW, LOGIT_UNIT, ONE, SCALE_BITS
from stego.methods.clls.training.network import FloatLstm


def tensors(network: FloatLstm) -> dict[str, np.ndarray]:
    w = {name.removeprefix("lstm."): value.double().cpu().numpy() for name, value in network.state_dict().items()}
    embedded = w["embedding.weight"] @ w["weight_ih_l0"].T + w["bias_ih_l0"] + w["bias_hh_l0"]
    second = np.hstack((w["weight_ih_l1"], w["weight_hh_l1"]))
    # The middle of each step, since the shifts before a look-up round down.
    curve = (np.arange(CURVE) - CURVE // 2 + 0.5) / GATE_UNIT
    return {
        **_layer("first", w["weight_hh_l0"], embedded, GATE_UNIT),
        **_layer("second", second, w["bias_ih_l1"] + w["bias_hh_l1"], GATE_UNIT),
        **_layer("head", w["head.weight"], w["head.bias"], LOGIT_UNIT),
        "sigmoid": np.rint((ONE - 1) / (1 + np.exp(-curve))).astype(np.int32),
        "tanh": np.rint((ONE - 1) * np.tanh(curve)).astype(np.int32),
    }


def exp_table(temperature: float) -> np.ndarray:
    return np.ceil(EXP_PEAK * np.exp(-np.arange(EXP_ENTRIES) / (LOGIT_UNIT * temperature))).astype(np.int64)


def _layer(name: str, weights: np.ndarray, biases: np.ndarray, unit: int) -> dict[str, np.ndarray]:
    magnitudes = np.abs(weights)
    # Rounding adds at most half a step to each weight, and the row's sum must still not overflow.
    lightest = magnitudes.sum(1) / (HEAVIEST_ROW - weights.shape[1] / 2)
    steps = np.maximum(magnitudes.max(1) / 127, lightest).clip(min=1e-9)
    return {
        f"{name}.weights": np.rint(weights / steps[:, None]).astype(np.int8),
        f"{name}.scales": np.rint(steps * unit / ONE * 2.0**SCALE_BITS).astype(np.int32),
        f"{name}.biases": np.rint(np.atleast_2d(biases) * unit).astype(np.int32),
    }
