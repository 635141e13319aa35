"""The LLM's tokeniser, forward pass and tables. Its sums of integers stay under 2^53, so float64 holds them exactly."""

import re
from itertools import accumulate, pairwise

import numpy as np

from tests.decoder import coder

SMALL, CAPITAL, TAIL, CONTRACTION, COMMA, STOP = range(1, 7)
RUN = re.compile(
    rb"'(?:s|t|re|ve|m|ll|d)| ?[A-Za-z\x80-\xff]{1,64}|[0-9]| ?[^\sA-Za-z0-9\x80-\xff]{1,64}|\s{1,64}(?![^\s0-9])|\s"
)


class Tokeniser:
    def __init__(self, file):
        joined, merges = file.tensors["pieces"].tobytes(), file.tensors["merges"].tolist()
        ends = accumulate(file.tensors["piece_lengths"].tolist(), initial=0)
        self.pieces = [joined[start:end] for start, end in pairwise(ends)]
        first = len(self.pieces) - len(merges)
        self._bytes = {piece[0]: token for token, piece in enumerate(self.pieces[:first]) if len(piece) == 1}
        self._merges = {tuple(pair): first + row for row, pair in enumerate(merges)}

    def encode(self, text):
        return [token for run in RUN.findall(text.encode()) for token in self.merged(run)]

    def merged(self, run):
        tokens = [self._bytes[byte] for byte in run if byte in self._bytes]
        while made := [(self._merges[pair], at) for at, pair in enumerate(pairwise(tokens)) if pair in self._merges]:
            token, at = min(made)
            tokens[at : at + 2] = [token]
        return tokens


def fixed(x, factor, limit):
    return np.round(np.clip(x * factor, -limit, limit))


def quantise(x):
    unit = np.abs(x).max(-1, keepdims=True) * (1 / 32767) + 1e-30
    return np.round(x / unit), unit


class Network:
    """Each row of an array is a position."""

    def __init__(self, file):
        self.settings, self.tensors = file.settings, file.tensors

    def logits(self, tokens, wanted):
        """After each of the last `wanted` tokens."""
        packed = self.tensors["embedding.weights"][np.array(tokens) // 64, :, np.array(tokens) % 64]
        x = packed.reshape(len(tokens), -1) * (self.tensors["embedding.scales"][tokens, None] / 2**28)
        for layer in range(self.settings["layers"]):
            mixed = self._attention(self._normalise(x, f"{layer}.attention_gain"), layer)
            x = x + self._linear(quantise(mixed), f"{layer}.output")
            n = self._normalise(x, f"{layer}.feed_gain")
            gate = self._linear(n, f"{layer}.gate")
            sigmoid = self.tensors["sigmoid"][4096 + fixed(gate, 256, 4096).astype(int)] / 2**30
            x = x + self._linear(quantise(gate * sigmoid * self._linear(n, f"{layer}.up")), f"{layer}.down")
        return fixed(self._linear(self._normalise(x[-wanted:], "gain"), "embedding"), 256, 2**20).astype(np.int64)

    def _normalise(self, x, gain):
        (c, s), (q, u) = quantise(x), quantise(x * (self.tensors[gain] / 2**24))
        return q, u / np.sqrt((c * c).sum(-1, keepdims=True) * s * s * (1 / x.shape[1]) + 1e-5)

    def _linear(self, quantised, name):
        (q, u), packed = quantised, self.tensors[f"{name}.weights"]
        weights = packed.transpose(0, 2, 1, 3).astype(np.float64, order="C").reshape(-1, q.shape[1])
        return q @ weights.T * (self.tensors[f"{name}.scales"] / 2**28) * u

    def _attention(self, n, layer):
        def heads(name):
            return self._linear(n, f"{layer}.{name}").reshape(count, -1, 64).transpose(1, 0, 2)

        def rotate(h):
            cos, sin = (self.tensors[name][:count] / 2**30 for name in ("cosines", "sines"))
            low, high = np.split(h, 2, -1)
            return np.concatenate((low * cos - high * sin, high * cos + low * sin), -1)

        count, sharing = len(n[0]), self.settings["heads"] // self.settings["groups"]
        queries, keys = (fixed(rotate(heads(name)), 2**14, 2**23) for name in ("query", "key"))
        values, seen = fixed(heads("value"), 2**16, 2**24), np.tri(count, dtype=bool)
        scores = np.where(seen, queries @ keys.repeat(sharing, 0).transpose(0, 2, 1), -(2.0**60)).astype(np.int64)
        gaps = (scores.max(-1, keepdims=True) - scores + 2**22) >> 23
        weights = ((self.tensors["exponentials"][np.minimum(gaps, 5631)] >> 12) * seen).astype(np.float64)
        mixed = weights @ values.repeat(sharing, 0) / weights.sum(-1, keepdims=True) * 2**-16
        return mixed.transpose(1, 0, 2).reshape(count, -1)


class Tables:
    def __init__(self, file, tokeniser, margin, repetition_penalty, inverse_temperature, brevity_penalty=0):
        self.tensors, self.tokeniser, self.pieces = file.tensors, tokeniser, tokeniser.pieces
        self.margin, self.penalty, self.inverse_temperature = margin, repetition_penalty, inverse_temperature
        self.brevity_penalty = brevity_penalty

    def share(self, earlier, logits, token, opens_word=False):
        """`opens_word` is for the first token of format 1's payload."""
        kinds, (allowed, sentence_words) = self.tensors["kinds"], self._allowed(earlier, opens_word)
        takes_part = np.isin(kinds, allowed) & ((kinds != TAIL) | (logits >= logits.max() - 512))
        for tail in np.flatnonzero(takes_part & (kinds == TAIL)).tolist():
            pair = [earlier[-1], tail]
            takes_part[tail] = self.tokeniser.merged(b"".join(self.pieces[each] for each in pair)) == pair
        scores = logits + 64 * max(0, sentence_words - 24) * (kinds == STOP)
        scores -= self.brevity_penalty * max(0, 11 - sentence_words) * (kinds == STOP)
        for recent in set(earlier[-96:]):
            scores[recent] -= self.penalty * (int(kinds[recent]) == SMALL and len(self.pieces[recent]) >= 6)
        scores[list(self._avoided(earlier))] -= 2**23
        best = scores[takes_part].max()
        members = np.flatnonzero(takes_part & (scores >= best - self.margin)).tolist()
        if token not in members:
            return coder.EMPTY
        table = (self.tensors["exponentials"][(best - scores[members]) * self.inverse_temperature // 256] >> 15) + 1
        return coder.share(table.tolist(), members.index(token))

    def _allowed(self, earlier, opens_word):
        at_stop, sentence_words, word_tokens, last = True, 0, 0, b""
        for last in (self.pieces[token] for token in earlier):
            if last.startswith(b" "):
                sentence_words, word_tokens = 1 if at_stop else sentence_words + 1, 0
            word_tokens += 1
            at_stop = last.rstrip(b'")')[-1:] in (b".", b"!", b"?")
        if at_stop:
            allowed = [CAPITAL]
        elif opens_word or (last[-1] < 128 and not last[-1:].isalnum()):
            allowed = [SMALL, CAPITAL]
        elif sentence_words >= 60:
            allowed = [STOP]
        else:
            allowed = [SMALL, CAPITAL, COMMA] + [STOP] * (sentence_words >= 4)
            if re.fullmatch(rb" ?[A-Za-z]+", last):
                allowed += [CONTRACTION] + [TAIL] * (word_tokens < 4)
        return allowed, sentence_words

    def _avoided(self, earlier):
        avoided = set(earlier[-1:])
        if len(earlier) >= 3 and earlier[-1] == earlier[-3]:
            avoided.add(earlier[-2])
        for at in range(4, len(earlier)):
            if earlier[at - 4 : at] == earlier[-4:] and self.pieces[earlier[at]].startswith(b" "):
                avoided.add(earlier[at])
        return avoided | {
            second for first, second in self.tensors["unwanted_pairs"].tolist() if [first] == earlier[-1:]
        }
