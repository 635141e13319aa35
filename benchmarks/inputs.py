"""Secrets for the benchmarks. No default was chosen by looking at these."""

import functools
import itertools
import random

from stego import sealed
from stego.corpus.passages import human_passages
from stego.training import read_corpus

PASSPHRASE = "plum harbour violin sixty"

_WHO = ("Meet me", "Wait for Sam", "Leave the van", "Look for us", "Drop the keys", "Find my sister")
_WHERE = ("at the east door", "behind the library", "by the old bridge", "outside the clinic", "near the bus station")
_WHEN = ("at 7am on Monday", "after lunch tomorrow", "on the 14th at noon", "before 10pm tonight")
_THEN = (
    "Bring the contract and come alone.",
    "Don't use your own phone for this.",
    "I have the photos you asked about.",
    "If it rains we try again next week.",
    "Nobody else knows about the money.",
)


def everyday(count: int) -> list[str]:
    """Messages of about 80 characters."""
    parts = list(itertools.product(_WHO, _WHERE, _WHEN, _THEN))
    return [f"{who} {where} {when}. {then}" for who, where, when, then in random.Random(1).sample(parts, count)]


@functools.cache
def everyday_payloads() -> list[int]:
    """The sizes of everyday messages once they are sealed under a passphrase."""
    return [len(sealed.seal(message, PASSPHRASE)) for message in everyday(60)]


def passages(corpus: str, count: int, characters: int) -> list[str]:
    """Whole sentences from the part of an NLTK corpus that training holds out."""
    return human_passages(read_corpus(f"nltk:{corpus}").split()[1], [characters] * count, seed=1)


def random_bytes(size: int, seed: int = 1) -> bytes:
    return random.Random(seed).randbytes(size)


@functools.cache
def _novels() -> str:
    return " ".join(passages("gutenberg", 200, 230))


def prose(size: int) -> str:
    """Real text, up to 40,000 characters. Sentences from a template would deflate to almost nothing."""
    return _novels()[:size]
