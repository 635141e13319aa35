"""A diagram's shares, and serials."""

import re

from tests.decoder import coder

BASE_32 = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


def from_base_32(typed):
    signs = re.sub("[^0-9A-Z]", "", typed.upper()).translate(str.maketrans("OIL", "011"))
    bits = "".join(f"{BASE_32.index(sign):05b}" for sign in signs)
    return bytes(int(bits[at : at + 8], 2) for at in range(0, len(bits) - 7, 8))


class Diagram:
    def __init__(self, file):
        self.firsts, self.symbols, self.counts, self.targets, self.entries = (
            file.tensors[name] for name in ("firsts", "symbols", "counts", "targets", "entries")
        )
        self.ids = {word: symbol for symbol, word in enumerate(file.lines("words"))}

    def branch(self, state, word):
        branches = range(self.firsts[state], self.firsts[state + 1])
        return next((branch for branch in branches if self.symbols[branch] == self.ids.get(word)), None)

    def shares(self, state, words, bits, optimal):
        """They are empty from the first word that has no branch."""
        shares = [coder.EMPTY] * len(words)
        for at, word in enumerate(words):
            if (branch := self.branch(state, word)) is None:
                break
            counts = self.counts[self.firsts[state] : self.firsts[state + 1]].tolist()
            place, room = int(branch - self.firsts[state]), 2 ** min(bits, len(counts).bit_length() - 1)
            if optimal:
                shares[at] = place % room, place % room + 1, room
            else:
                shares[at] = coder.share(coder.papers_table(counts, bits) if bits else counts, place)
            state = self.targets[branch]
        return shares
