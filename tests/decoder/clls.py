"""The character LSTM, and the compressor that is built on it."""

import re
from functools import cache

import numpy as np

from tests.decoder import ROOT, coder


@cache
def _weights(file, layer):
    return file.tensors[f"{layer}.weights"].astype(np.float64)  # every sum is under 2^53, and so exact


class Lstm:
    def __init__(self, file, text):
        self.file, self.alphabet = file, file.settings["alphabet"]
        self.h1 = self.h2 = self.c1 = self.c2 = np.zeros(file.settings["units"], np.int64)
        self.quoted = False
        for character in text:
            self.feed(character)

    def feed(self, character):
        self.last, self.quoted = character, self.quoted != (character == '"')
        row = self.alphabet.index(character) + len(self.alphabet) * self.quoted
        self.h1, self.c1 = self._cell(self._affine("first", self.h1, row), self.c1)
        self.h2, self.c2 = self._cell(self._affine("second", np.concatenate((self.h1, self.h2))), self.c2)
        self.logits = dict(zip(self.alphabet, self._affine("head", self.h2), strict=True))

    def table(self, allowed):
        best, exp = max(self.logits[c] for c in allowed), self.file.tensors["exp"]
        return [int(exp[min(best - self.logits[c], 2047)]) if c in allowed else 0 for c in self.alphabet]

    def share(self, allowed, character, bits):
        if character not in allowed:
            return coder.EMPTY
        table = self.table(allowed)
        return coder.share(coder.papers_table(table, bits) if bits else table, self.alphabet.index(character))

    def _affine(self, layer, x, row=0):
        sums = (_weights(self.file, layer) @ x).astype(np.int64)
        return (sums * self.file.tensors[f"{layer}.scales"] >> 32) + self.file.tensors[f"{layer}.biases"][row]

    def _cell(self, z, c):
        sigmoid, tanh = (self.file.tensors[name].astype(np.int64) for name in ("sigmoid", "tanh"))
        i, f, g, o = np.split(np.clip(z + 2048, 0, 4095), 4)
        c = (sigmoid[f] * c + (sigmoid[i] * tanh[g] >> 3) + 16384) >> 15
        return (sigmoid[o] * tanh[np.clip((c >> 4) + 2048, 0, 4095)] + 16384) >> 15, c


def stems(words):
    return {word[:end] for word in words for end in range(1, len(word) + 1)}


def decompress(file, body):
    def learn(table):
        symbol = reader.read(table)
        table[symbol] += 16
        return symbol

    reader, alphabet, second_forms = coder.Reader(body), file.settings["alphabet"], file.settings["second_forms"]
    rows = re.findall(r"\| ([a-z-]+) \| (\d+), (\d+) ", (ROOT / "docs/format-models.md").read_text("utf-8"))
    flags = {name: [int(no), int(yes)] for name, no, yes in rows}
    narrow = [24 if 48 <= n < 58 else 2 if 32 <= n < 127 else 1 for n in range(128)] + [48]
    wide = [[128] + [1] * 127, [1] * 128, [1] * 128]
    net, text, place, escaped = Lstm(file, '\n"'), "", "sentence", False
    while True:
        was_escaped, escaped = escaped, learn(flags["escape-again" if escaped else "escape"])
        if escaped:
            point = learn(narrow)
            text += chr(point if point < 128 else learn(wide[0]) << 14 | learn(wide[1]) << 7 | learn(wide[2]))
            continue
        table = np.array(net.table(alphabet))
        whole = table.sum()
        table += whole >> 14
        if was_escaped:
            table[:9] += whole >> 4
            table[1] += whole
        table[0] += (whole >> 7) + net.quoted * table[2]
        character = alphabet[symbol := reader.read(table)]
        if character == "\n" and learn(flags["end"]):
            return text.encode()
        flag = "mark" if character <= "@" else "word-i" if (character, place) == ("i", "word") else place
        is_second = second_forms[symbol] != character and learn(flags[flag])
        text += second_forms[symbol] if is_second else character
        place = _next_place(place, character, is_second)
        if character not in " \n" or character != net.last:
            net.feed(character)


def _next_place(place, character, is_second):
    if character > "@":
        return "inside" if not is_second else "shouting" if place in ("after-capital", "shouting") else "after-capital"
    if character in "\n.!?" or (character, place) == ('"', "word"):
        return "sentence"
    return "word" if character == " " and place not in ("sentence", "shouting") else place
