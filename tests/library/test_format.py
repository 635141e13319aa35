"""A second decoder for CLLS, which follows docs/format.md and uses nothing of stego's."""

import hashlib
import itertools
import json
import re
import zlib
from pathlib import Path

import numpy as np
import pytest
from argon2.low_level import Type, hash_secret_raw
from cryptography.hazmat.primitives.ciphers.aead import AESCCM
from safetensors import safe_open

ROOT = Path(__file__).parents[2]
VECTORS = [vector for vector in json.loads((ROOT / "tests/vectors.json").read_text("utf-8")) if "words" in vector]

with safe_open(ROOT / "stego/store/bundled/gutenberg.safetensors", "np") as source:
    SETTINGS, RAW = source.metadata()["stego"], {name: source.get_tensor(name) for name in source.keys()}  # noqa: SIM118
T = {name: tensor.astype(np.int64) for name, tensor in RAW.items()}
ALPHABET, SECOND = (json.loads(SETTINGS)[key] for key in ("alphabet", "second_forms"))
WORDS = set(RAW["words"].tobytes().decode().split())
STEMS = {word[:end] for word in WORDS for end in range(1, len(word) + 1)}


def model_id():
    parts = (f"\n{n} {t.dtype} {'x'.join(map(str, t.shape))}\n".encode() + t.tobytes() for n, t in sorted(RAW.items()))
    return hashlib.sha256(SETTINGS.encode() + b"".join(parts)).hexdigest()[:32]


class Lstm:
    def __init__(self, text):
        self.h1 = self.h2 = self.c1 = self.c2 = np.zeros(json.loads(SETTINGS)["units"], np.int64)
        self.quoted = False
        for character in text:
            self.feed(character)

    def feed(self, character):
        def affine(layer, x, row=0):
            return (T[f"{layer}.weights"] @ x * T[f"{layer}.scales"] >> 32) + T[f"{layer}.biases"][row]

        def cell(z, c):
            i, f, g, o = np.split(np.clip(z + 2048, 0, 4095), 4)
            c = (T["sigmoid"][f] * c + (T["sigmoid"][i] * T["tanh"][g] >> 3) + 16384) >> 15
            return (T["sigmoid"][o] * T["tanh"][np.clip((c >> 4) + 2048, 0, 4095)] + 16384) >> 15, c

        self.last, self.quoted = character, self.quoted != (character == '"')
        self.h1, self.c1 = cell(
            affine("first", self.h1, ALPHABET.index(character) + len(ALPHABET) * self.quoted), self.c1
        )
        self.h2, self.c2 = cell(affine("second", np.concatenate((self.h1, self.h2))), self.c2)
        self.logits = dict(zip(ALPHABET, affine("head", self.h2), strict=True))

    def table(self, allowed):
        best = max(self.logits[c] for c in allowed)
        return [int(T["exp"][min(best - self.logits[c], 2047)]) if c in allowed else 0 for c in ALPHABET]


def allowed_after(text, quoted):
    word = text.rpartition(" ")[2].removeprefix('"')
    closing = {'"'} if quoted else set()
    if word and word not in STEMS:
        return {" "} | closing
    allowed = {c for c in ALPHABET if word + c in STEMS}
    if word in WORDS:
        return allowed | ({" "} if word.endswith(".") else set(" .!?,;:") | closing)
    return allowed | ({'"'} if text.endswith(" ") and not quoted else set())


def narrowed(span, table, symbol):
    low, high, whole = sum(table[:symbol]), sum(table[: symbol + 1]), sum(table)
    return span // whole * low, (span if high == whole else span // whole * high) - span // whole * low


def payload(text, words, bits):
    skip = re.match(rf"(?:\S+ ){{{words}}}", text).end()
    net, point, span, size = Lstm("\n" + text[:skip]), 0, 2**56, 7
    for at in range(skip, len(text)):
        table = net.table(allowed_after(text[:at], net.quoted))
        if bits:
            ranked = sorted(np.flatnonzero(table), key=lambda symbol: -table[symbol])
            table = [int(s in ranked[: 2 ** min(bits, len(ranked).bit_length() - 1)]) for s in range(len(table))]
        if not table[ALPHABET.index(text[at])]:
            break
        below, span = narrowed(span, table, ALPHABET.index(text[at]))
        point += below
        while span < 2**48:
            point, span, size = point * 256, span * 256, size + 1
        net.feed(text[at])
    return point.to_bytes(size)


def decompressed(body):
    data = itertools.chain(body, itertools.repeat(0))
    value, span = int.from_bytes(bytes(itertools.islice(data, 7))), 2**56

    def read(table):
        nonlocal value, span
        symbol = int(np.searchsorted(np.cumsum(table), min(value // (span // sum(table)), sum(table) - 1), "right"))
        below, span = narrowed(span, table, symbol)
        value -= below
        while span < 2**48:
            value, span = value * 256 + next(data), span * 256
        table[symbol] += 16
        return symbol

    rows = re.findall(r"\| ([a-z-]+) \| (\d+), (\d+) ", (ROOT / "docs/format.md").read_text("utf-8"))
    flags = {name: [int(no), int(yes)] for name, no, yes in rows}
    narrow = [24 if 48 <= n < 58 else 2 if 32 <= n < 127 else 1 for n in range(128)] + [48]
    wide = [[128] + [1] * 127, [1] * 128, [1] * 128]
    net, text, place, escaped = Lstm('\n"'), "", "sentence", False
    while True:
        was_escaped, escaped = escaped, read(flags["escape-again" if escaped else "escape"])
        if escaped:
            point = read(narrow)
            text += chr(point if point < 128 else read(wide[0]) << 14 | read(wide[1]) << 7 | read(wide[2]))
            continue
        whole = sum(table := net.table(ALPHABET))
        table = [
            f + (whole >> 14) + was_escaped * ((whole >> 4) * (s < 9) + whole * (s == 1)) for s, f in enumerate(table)
        ]
        table[0] += (whole >> 7) + net.quoted * table[2]
        character = ALPHABET[symbol := read(table)]
        if character == "\n" and read(flags["end"]):
            return text.encode()
        letter = character > "@"
        flag = "mark" if not letter else "word-i" if (character, place) == ("i", "word") else place
        second = SECOND[symbol] != character and read(flags[flag])
        text += SECOND[symbol] if second else character
        if letter:
            place = (
                "inside" if not second else "shouting" if place in ("after-capital", "shouting") else "after-capital"
            )
        elif character in "\n.!?" or (character, place) == ('"', "word"):
            place = "sentence"
        elif character == " " and place not in ("sentence", "shouting"):
            place = "word"
        if character not in " \n" or character != net.last:
            net.feed(character)


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_the_written_format_decodes_the_vectors(vector):
    data = payload(vector["text"].casefold(), vector["words"], vector["bits"])
    keys = hash_secret_raw(vector["passphrase"].encode(), data[:8], 3, 65536, 4, 67, Type.ID)
    header = bytes(a ^ b for a, b in zip(data[8:11], keys[32:35], strict=True))
    header = header[: max(1, header[0] >> 6)]
    kind, length = (
        (0, header[0])
        if len(header) == 1
        else divmod(int.from_bytes(header) % 2 ** (8 * len(header) - 2), 2 ** (8 * len(header) - 5))
    )
    sealed = data[8 + len(header) :][: length + 8]
    body = AESCCM(keys[:32], 8).decrypt(bytes(12), sealed, f"{model_id()} {model_id()}".encode() + header)
    secret = (decompressed, lambda body: zlib.decompress(body, -15), bytes)[kind // 2](body)
    assert secret.hex() == vector["secret_hex"] if kind % 2 else secret.decode() == vector["secret"]
