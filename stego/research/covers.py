"""Covers of random payloads, with all that a hide reports. A sealed secret is random bytes too, so no key is needed."""

from typing import Any

from stego import sealed
from stego.errors import StegoError
from stego.hiding import ATTEMPTS, no_cover
from stego.methods.base import Model
from stego.randomness import rng
from stego.results import Hidden


def of_random_bytes(model: Model, size: int, **options: Any) -> Hidden:
    """Some payloads are dead ends. A hide then seals afresh, and this draws another."""
    for _ in range(ATTEMPTS):
        try:
            return sealed.write(rng.randbytes(size), model=model, **options)
        except StegoError as error:
            if error.code != "no_cover":
                raise
    raise no_cover()
