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
from stego.formats import argon2id, packing
from stego.formats.v1 import clls as clls_1
from stego.formats.v1 import envelope as envelope_1
from stego.formats.v2 import compression, envelope
from stego.randomness import rng
from stego.store import registry
from stego.store.file import ModelFile

MEMORY_BYTES = 3 * 2**30
SECONDS_EACH = 120  # for one input, with room to compile its kernels
PASSPHRASE = "correct horse"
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
    stego.reveal(text, PASSPHRASE, serial=hidden.serial, model=BUNDLED)


def opening(chance, _covers, _folder):
    text = "".join(chance.choices([*PIECES, *["a", "So ", "it "] * 20], k=chance.randint(1, 8)))
    stego.hide("x", PASSPHRASE, opening=text, model=chance.choice(BUNDLED), candidates=2)


def serial(chance, covers, _folder):
    hidden = chance.choice([cover for cover in covers if cover.serial])
    at = chance.randrange(len(hidden.serial))
    typed = "".join(chance.choices("0123456789ABCDEFGHJKMNPQRSTVWXYZ-", k=chance.choice((1, 4, 16, 90, 3000))))
    stego.reveal(
        hidden.text, PASSPHRASE, serial=hidden.serial[:at] + chance.choice((noise(chance), typed, "")), model=BUNDLED
    )


def sealed(chance, _covers, _folder):
    data = chance.randbytes(chance.choice((0, 1, 2, 3, 12, 300)))
    old_keys, keys = envelope_1.derive(PASSPHRASE, chance.randbytes(8)), envelope.subkeys(chance.randbytes(32))
    assert envelope_1.unseal(old_keys, lambda count: data[:count], b"") is None
    for check_byte in range(256):  # one of them is right, and leads on to the header
        assert envelope.unseal(keys, 7, data[:7] + bytes([check_byte]) + data[7:]).content is None


def payload(chance, _covers, _folder):
    data = chance.choice((chance.randbytes, bytes, lambda size: b"\xff" * size))(chance.choice((0, 11, 12, 40)))
    hidden = stego.sealed.write(data, model=chance.choice(BUNDLED), candidates=2)
    assert bytes.fromhex(hidden.draft.payload) == data


def sentence(chance, covers, _folder):
    hidden = chance.choice(covers)
    text = "".join(chance.choices([*PIECES, *["a", "So ", "it "] * 20], k=chance.randint(1, 8)))
    rewritten = stego.rewrite(hidden, chance.randint(-2, len(hidden.sentences)), text)
    with failing_on_refusal():
        assert stego.reveal(rewritten.text, PASSPHRASE, serial=rewritten.serial, model=BUNDLED) == "x"


def card(chance, _covers, _folder):
    good = stego.Identity(chance.randbytes(32)).card
    at = chance.randrange(len(good))
    typed = good[:at] + chance.choice((noise(chance), "", "z")) + good[at + 1 :]
    assert stego.Identity(bytes(32)).contact(typed).card == good


@contextlib.contextmanager
def failing_on_refusal():
    try:
        yield
    except stego.StegoError as error:
        raise AssertionError("A cover that was given out did not open.") from error


def body(chance, _covers, _folder):
    data = chance.choice((chance.randbytes(chance.choice((0, 1, 9, 200))), b"\xff" * 20))
    kind = chance.choice(list(packing.Kind))
    with contextlib.suppress(stego.StegoError):
        compression.unpack(kind, data)
    packing.unpack(kind, data, clls_1.rules(stego.load_model("gutenberg")).decompress)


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
    hidden = stego.hide("A secret.", PASSPHRASE, model=model, candidates=2)
    with failing_on_refusal():
        assert stego.reveal(hidden.text, PASSPHRASE, serial=hidden.serial, model=model) == "A secret."


def main(rounds):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    argon2id.MEMORY_KIB, argon2id.PASSES = 32, 1
    source = random.Random(0)  # the same salts and covers on every run
    rng.random, rng.getrandbits, rng.randbytes = source.random, source.getrandbits, source.randbytes
    modes = ({}, {"method": "stbs"}, {"method": "stbs", "optimal": True})
    covers = [stego.hide("x", PASSPHRASE, candidates=2, **mode) for mode in modes]
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(rounds):
            for target in (paste, opening, serial, sealed, payload, sentence, card, body, model_file):
                print(target.__name__, seed, flush=True)
                signal.alarm(SECONDS_EACH)
                with contextlib.suppress(stego.StegoError):
                    target(random.Random(seed), covers, Path(folder))


if __name__ == "__main__":
    main(int(sys.argv[1]))
