"""Texts that are not English. A row of MESSAGES is one message in English, German, Spanish and Russian."""

import random

from tests.decoder import ROOT

MESSAGES = [line.split("\t") for line in (ROOT / "benchmarks/languages.tsv").read_text("utf-8").splitlines()[1:]]
ODD_PIECES = [
    *("Straße", "ÜBER", "McDonald", "ẞ", "ИЛИ", "ещё", "İyi", "ISIK", "ışık", "¿Qué", "किताब", "مرحبا", "xqzzy"),
    *" .,!?\n\r\t0159-’九😀\0\ufeff\U0010ffff",
]


def mixtures(count):
    """Messages with other scripts, cases and characters put in anywhere."""
    rng, texts = random.Random(count), []
    for _ in range(count):
        characters = list(rng.choice(rng.choice(MESSAGES)[1:]))
        for piece in rng.choices(ODD_PIECES, k=rng.choice([1, 2, 4])):
            characters.insert(rng.randint(0, len(characters)), piece)
        texts.append("".join(characters))
    return texts
