"""docs/format-1.md, for a cover that stands alone."""

import re
from functools import partial

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESCCM

from tests.decoder import clls, coder, llm, packing, stbs
from tests.decoder.model_file import bundled
from tests.decoder.sealing_2 import argon2id


def spelled(text):
    spelling, is_glued, is_quoted = "", True, False
    for token in re.findall(r"""[^\W_]+|(?<!-)-|[.!?,;:'"()]""", text):
        closes = token in list(".!?,;:)'-") or (token == '"' and is_quoted)
        spelling += token if is_glued or closes else f" {token}"
        is_quoted ^= token == '"'
        is_glued = token in list("('-") or (token == '"' and is_quoted)
    return spelling


def reveal_clls(file, text, passphrase, skipped_words, bits):
    def allowed_after(before):
        word = before.rpartition(" ")[2].removeprefix('"')
        closing = {'"'} if net.quoted else set()
        if word and word not in stems:
            return {" "} | closing
        allowed = {c for c in net.alphabet if word + c in stems}
        if word in words:
            return allowed | ({" "} if word.endswith(".") else set(" .!?,;:") | closing)
        return allowed | ({'"'} if before.endswith(" ") and not net.quoted else set())

    text, words = spelled(text).casefold(), set(file.lines("words"))
    skip = re.match(rf"(?:\S+ ){{{skipped_words}}}", text).end()
    net, stems, shares = clls.Lstm(file, "\n" + text[:skip]), clls.stems(words), []
    for at in range(skip, len(text)):
        shares.append(net.share(allowed_after(text[:at]), text[at], bits))
        net.feed(text[at])
    data = _bytes(shares)
    return _unseal(argon2id(passphrase, data[:8], 67), data[8:], file, file, partial(clls.decompress, file))


def reveal_stbs(file, text, passphrase, serial):
    def stream(prefix):
        return Cipher(algorithms.AES(keys[35:]), modes.CTR(prefix.ljust(16, b"\0"))).encryptor().update(bytes(10_000))

    serial, diagram, compressor = stbs.from_base_32(serial), stbs.Diagram(file), bundled("gutenberg")
    keys, rest = argon2id(passphrase, serial[:8], 67), serial[10:]
    number = coder.xor(serial[8:10], stream(b"\0"))
    lead, bits = int.from_bytes(number) % 64 + 3, int.from_bytes(number) // 64 % 5
    pieces = re.findall(r"""\w+(?:['-]\w+)*|[.!?,;:"]""", text.casefold())
    at = [index for index, piece in enumerate(pieces) if piece[0].isalnum()][lead - 1]
    entry = diagram.entries[diagram.ids[pieces[at - 1]]] if pieces[at - 1] in diagram.ids else -1
    branch = diagram.branch(entry, pieces[at]) if entry != -1 else None
    state = diagram.entries[diagram.ids[pieces[at]]] if branch is None else diagram.targets[branch]
    labels = _bytes(diagram.shares(state, pieces[at + 1 :], bits, optimal=bool(rest)))
    payload = coder.xor(coder.xor(labels, rest) if rest else labels, stream(b"\1" + number))
    return _unseal(keys, payload, file, compressor, partial(clls.decompress, compressor))


def reveal_llm(file, text, passphrase, skipped_words):
    """Of a cover without a topic, that is no longer than a window."""

    def decompress(body):
        reader, secret = coder.Reader(body), []
        while True:
            [logits] = network.logits(file.tensors["prompt.secret"].tolist() + secret, 1)
            weights = file.tensors["exponentials"][np.minimum(logits.max() - logits, 5631)].astype(np.int64)
            if (token := reader.read(weights * 2**31 // weights.sum() + 1)) == file.settings["secret_end"]:
                return b"".join(tokeniser.pieces[each] for each in secret)
            secret.append(token)

    tokeniser, network = llm.Tokeniser(file), llm.Network(file)
    tables = llm.Tables(file, tokeniser, *(file.settings[name] for name in ("margin", "staleness", "coolness")))
    tokens = tokeniser.encode(f" {spelled(text)}")
    rows = network.logits(file.tensors["prompt.cover"].tolist() + tokens[:-1], len(tokens))
    first = [at for at, token in enumerate(tokens) if tokeniser.pieces[token].startswith(b" ")][skipped_words]
    data = _bytes(tables.share(tokens[:at], rows[at], tokens[at], at == first) for at in range(first, len(tokens)))
    return _unseal(argon2id(passphrase, data[:8], 67), data[8:], file, file, decompress)


def _bytes(shares):
    point, _, size = coder.interval(shares)
    return point.to_bytes(size)


def _unseal(keys, payload, file, compressor, decompress):
    header = coder.xor(payload, keys[32:35])
    size, kind, length = packing.header(header)
    binding = f"{file.id} {compressor.id}".encode() + header[:size]
    body = AESCCM(keys[:32], 8).decrypt(bytes(12), payload[size:][: length + 8], binding)
    return packing.unpack(kind, body, decompress)
