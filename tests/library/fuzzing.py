"""Seeded, malformed input for each of our parsers. Run as a process of its own, under a cap on memory."""

import contextlib
import json
import random
import resource
import signal
import sys
import tempfile
from pathlib import Path

import numpy as np

import stego
from stego import compression, envelope
from stego.progress import Reporter
from stego.store import registry
from stego.store.file import ModelFile

MEMORY_BYTES = 3 * 2**30
SECONDS_EACH = 120  # for one input, with room to compile its kernels
BUNDLED = list(registry.BUNDLED)
PIECES = [
    *"<>&#;=\\\n\r\t\0 \"'-.,:[]()`İßﬃ\u0301\ud800\ufeff\U0001f642\ufdfa",
    *(
        "<p>",
        "<!--",
        "<style>",
        "&#x",
        "&amp;",
        "&#9999999;",
        "=\n",
        "\\u00",
        "\x1b[",
        "> ",
        "[10:15] A: ",
        "the ",
        "It was a ",
    ),
]
VALUES = [None, True, -1, 0, 1, 2**40, 0.5, float("nan"), "", "x", "\n", "\ud800", [], [1], {}, {"a": None}]


def noise(chance):
    return "".join(chance.choice(PIECES) * chance.choice((1, 1, 1, 3, 2000)) for _ in range(chance.randint(1, 30)))


def paste(chance, covers, _folder):
    hidden = chance.choice(covers)
    at = chance.randrange(len(hidden.text))
    text = chance.choice((noise(chance), hidden.text[:at] + noise(chance) + hidden.text[at:]))
    stego.reveal(text, "p", serial=hidden.serial, model=BUNDLED)


def opening(chance, _covers, _folder):
    text = "".join(chance.choices([*PIECES, *["a", "So ", "it "] * 20], k=chance.randint(1, 8)))
    stego.hide("x", "p", opening=text, model=chance.choice(BUNDLED), candidates=2)


def serial(chance, covers, _folder):
    hidden = chance.choice([cover for cover in covers if cover.serial])
    at = chance.randrange(len(hidden.serial))
    typed = "".join(chance.choices("0123456789ABCDEFGHJKMNPQRSTVWXYZ-", k=chance.choice((1, 4, 16, 90, 3000))))
    stego.reveal(hidden.text, "p", serial=hidden.serial[:at] + chance.choice((noise(chance), typed, "")), model=BUNDLED)


def sealed(chance, _covers, _folder):
    data = chance.randbytes(chance.choice((0, 1, 2, 3, 12, 300)))
    assert envelope.unseal(envelope.derive("p", chance.randbytes(8)), lambda count: data[:count], b"") is None


def body(chance, _covers, _folder):
    data = chance.choice((chance.randbytes(chance.choice((0, 1, 9, 200))), b"\xff" * 20))
    compression.unpack(
        chance.choice(list(compression.Kind)), data, stego.load_model("gutenberg").compressor, Reporter()
    )


def model_file(chance, _covers, folder):
    good = stego.load_model(chance.choice(BUNDLED)).file
    settings, tensors = json.loads(json.dumps(good.settings)), dict(good.tensors)
    name, kind = chance.choice(list(tensors)), chance.randrange(5)
    if kind == 0:
        settings[chance.choice(list(settings))] = chance.choice(VALUES)
    elif kind == 1:
        tensors[name] = chance.choice(
            (tensors[name][:0], tensors[name][:1], tensors[name][:-1], tensors[name].astype(np.float32))
        )
    elif kind == 2:
        tensors[name] = np.full_like(tensors[name], chance.choice((0, 1, 10, 127)))
    elif kind == 3:
        tensors[name] = tensors[name].copy()
        raw = tensors[name].reshape(-1).view(np.uint8)
        raw[[chance.randrange(len(raw)) for _ in range(chance.choice((1, 50)))]] = chance.choice((0, 10, 32, 46, 255))
    path = folder / f"{chance.random()}.safetensors"
    ModelFile(settings, tensors).write(path)
    if kind == 4:
        data, at = path.read_bytes(), chance.randrange(2000)
        path.write_bytes(chance.choice((data[:at], data[:-1], data[:at] + chance.randbytes(1) + data[at + 1 :])))
    try:
        model = registry.from_file(ModelFile.read(path))
    finally:
        path.unlink()
    hidden = stego.hide("A secret.", "p", model=model, candidates=2)
    assert stego.reveal(hidden.text, "p", serial=hidden.serial, model=model) == "A secret."


def main(rounds):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    envelope.MEMORY_KIB, envelope.PASSES = 32, 1
    covers = [stego.hide("x", "p", **mode) for mode in ({}, {"method": "stbs"}, {"method": "stbs", "optimal": True})]
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(rounds):
            for target in (paste, opening, serial, sealed, body, model_file):
                print(target.__name__, seed, flush=True)
                signal.alarm(SECONDS_EACH)
                with contextlib.suppress(stego.StegoError):
                    target(random.Random(seed), covers, Path(folder))


if __name__ == "__main__":
    main(int(sys.argv[1]))
