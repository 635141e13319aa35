"""Covers that format 1's writer made. It is gone, so never change a text in these files."""

import json
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
VECTORS = json.loads((HERE / "vectors.json").read_text("utf-8"))


class Cover(NamedTuple):
    text: str
    serial: str | None
    secret: bytes
    options: dict


# Under PASSPHRASE, with Argon2id at the size that the fixture `cheap_keys` sets.
COVERS = [
    Cover(row["text"], row["serial"], bytes.fromhex(row["secret_hex"]), row["options"])
    for row in json.loads((HERE / "cheap_covers.json").read_text("utf-8"))
]


def secret_of(vector):
    return bytes.fromhex(vector["secret_hex"]) if "secret_hex" in vector else vector["secret"]
