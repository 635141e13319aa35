"""A transformer's lookup tables, in decimal arithmetic: libm's last bit differs between machines."""

from decimal import Context, Decimal, localcontext

import numpy as np

from stego.methods.llm.conversion import rope
from stego.methods.llm.transformer import EXPONENTIALS, ONE, POSITIONS, SIGMOID_RANGE, STEPS


def tables(head_dim: int, rope_parameters: rope.Parameters) -> dict[str, np.ndarray]:
    with localcontext(Context(prec=40)):
        falling = [(Decimal(-step) / int(STEPS)).exp() for step in range(EXPONENTIALS)]
        rising = [1 / (1 + value) for value in falling[: SIGMOID_RANGE + 1]]
        angles = rope.frequencies(head_dim, rope_parameters)
        turns = np.array([_turns(angle) for angle in angles]).T  # [cosine or sine, positions, pairs]
        turns *= rope.amplitude(rope_parameters)
        return {
            "exponentials": _whole(np.array(falling)),
            "sigmoid": _whole(np.array([1 - value for value in rising[:0:-1]] + rising)),
            "cosines": _whole(turns[0]),
            "sines": _whole(turns[1]),
        }


def _turns(angle: Decimal) -> list[tuple[Decimal, Decimal]]:
    """The cosine and sine of every multiple of an angle of at most 1."""
    terms = [Decimal(1)]
    for power in range(1, 40):
        terms.append(terms[-1] * angle / power)
    cosine, sine = sum(terms[0::4]) - sum(terms[2::4]), sum(terms[1::4]) - sum(terms[3::4])
    turns = [(Decimal(1), Decimal(0))]
    for _ in range(POSITIONS - 1):
        x, y = turns[-1]
        turns.append((x * cosine - y * sine, y * cosine + x * sine))
    return turns


def _whole(values: np.ndarray) -> np.ndarray:
    return np.array([round(value * ONE) for value in values.flat], np.int32).reshape(values.shape)
