"""Covers of random payloads, with all that a hide reports. A sealed secret is random bytes too, so no key is needed."""

import stego
from stego import sealed
from stego.hiding import ATTEMPTS, no_cover
from stego.randomness import rng


def of_random_bytes(model: stego.Model, size: int, **options: object) -> stego.Hidden:
    """Some payloads are dead ends. A hide then seals afresh, and this draws another."""
    for _ in range(ATTEMPTS):
        try:
            return sealed.write(rng.randbytes(size), model=model, **options)
        except stego.StegoError as error:
            if error.code != "no_cover":
                raise
    raise no_cover()
