"""A second STBS decoder, written from docs/format-stbs.md, on top of the parts that all methods share."""

import re

import numpy as np
import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

import stego
from stego import compression, envelope, revealing
from stego.formats import coder
from stego.progress import Reporter
from tests.library.support import MESSAGE, PASSPHRASE


def xor(first, second):
    return bytes(a ^ b for a, b in zip(first, second, strict=False))


def stream(keys, prefix):
    return Cipher(algorithms.AES(keys.method), modes.CTR(prefix.ljust(16, b"\0"))).encryptor().update(bytes(10_000))


def shares(file, text, lead, b, optimal):
    firsts, symbols, counts, targets, entries = map(
        file.tensors.get, ["firsts", "symbols", "counts", "targets", "entries"]
    )
    ids = {word: symbol for symbol, word in enumerate(file.lines("words"))}
    pieces = re.findall(r"""\w+(?:['-]\w+)*|[.!?,;:"]""", text.casefold())
    at = [index for index, piece in enumerate(pieces) if piece[0].isalnum()][lead - 1]

    def branches(state):
        return {int(symbols[branch]): branch for branch in range(firsts[state], firsts[state + 1])}

    x, y = ids[pieces[at - 1]], ids[pieces[at]]
    state = targets[branches(entries[x])[y]] if entries[x] != -1 and y in branches(entries[x]) else entries[y]
    for piece in pieces[at + 1 :]:
        place = branches(state)[ids[piece]] - firsts[state]
        weights = counts[firsts[state] : firsts[state + 1]].tolist()
        room = 2 ** min(b, len(weights).bit_length() - 1)
        if b:
            kept = sorted(range(len(weights)), key=lambda index: -weights[index])[:room]
            weights = [int(index in kept) for index in range(len(weights))]
        low = sum(weights[:place])
        yield (place % room, place % room + 1, room) if optimal else (low, low + weights[place], sum(weights))
        state = targets[firsts[state] + place]


@pytest.mark.parametrize("options", [{}, {"bits": 3}, {"optimal": True}, {"optimal": True, "bits": 2}])
def test_the_format_page_is_enough_to_decode(options):
    model = stego.load_model("reviews")
    hidden = stego.hide(MESSAGE, PASSPHRASE, model=model, **options)
    bits = "".join(f"{'0123456789ABCDEFGHJKMNPQRSTVWXYZ'.index(sign):05b}" for sign in hidden.serial.replace("-", ""))
    serial = bytes(int(bits[at : at + 8], 2) for at in range(0, len(bits) - 7, 8))
    keys, rest = envelope.derive(PASSPHRASE, serial[:8]), serial[10:]
    number = xor(serial[8:10], stream(keys, b"\0"))
    value = int.from_bytes(number)
    assert value // 64 // 5 == hidden.winner

    steps = np.array(list(shares(model.file, hidden.text, value % 64 + 3, value // 64 % 5, bool(rest))), np.int64)
    labels = coder.Reader([steps]).read(10_000)
    payload = xor(xor(labels, rest) if rest else labels, stream(keys, b"\1" + number))
    opened = envelope.unseal(keys, lambda count: payload[:count], revealing.binding(model))
    assert compression.unpack(*opened, model.compressor, Reporter()) == MESSAGE
