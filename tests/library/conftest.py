import random

import pytest

from stego.randomness import rng


@pytest.fixture(autouse=True)
def seeded(request, monkeypatch):
    """The same salts and covers on every run, so that a failure can be repeated."""
    source = random.Random(request.node.name)
    for name in ("random", "getrandbits", "randbytes"):
        monkeypatch.setattr(rng, name, getattr(source, name))
