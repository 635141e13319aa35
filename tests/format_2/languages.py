"""Texts that are not English. A row of MESSAGES is one message in English, German, Spanish and Russian."""

from tests.decoder import ROOT

MESSAGES = [line.split("\t") for line in (ROOT / "benchmarks/languages.tsv").read_text("utf-8").splitlines()[1:]]
FOREIGN_PIECES = [
    *("Straße", "ÜBER", "McDonald", "ẞ", "ИЛИ", "ещё", "İyi", "ISIK", "ışık", "¿Qué", "किताब", "مرحبا", "xqzzy"),
    *" .,!?\n\r\t0159-’九😀\0\ufeff\U0010ffff",
]
