"""docs/format.md, from a cover's sentences to its payload."""

import hashlib
import itertools
import os
import re
import runpy

from tests.decoder import ROOT, clls, coder, llm, sealing_2, stbs, text

VARIANT_BITS = {"clls": 3, "stbs": 4, "llm": 2}
MOST_LEFT_OUT = 2


def reveal(file, cover, key, serial=None, bits=0):
    """The secret, or None. The cover must stand alone, since finding it is no part of the format."""
    method, spellings = file.settings["method"], list(text.spellings(cover))
    serial = stbs.from_base_32(serial or "")
    head, rest = serial[:10], serial[10:]
    if method == "stbs":
        shares = stbs_shares(file, spellings, bits, optimal=bool(rest))
    else:
        shares = clls_shares(file, spellings, bits) if method == "clls" else llm_shares(file, spellings)
    sentences = [
        agreed(each)
        for spelling, each in zip(spellings, shares, strict=True)
        if len(spelling) <= 400 and not any(map(coder.is_empty, each[:-1]))
    ]
    for left_out in range(min(MOST_LEFT_OUT, len(sentences)) + 1):
        for carrying in itertools.combinations(sentences, len(sentences) - left_out):
            data = carried(carrying, VARIANT_BITS[method], head)
            if (secret := sealing_2.unseal(head + (coder.xor(data, rest) if rest else data), key)) is not None:
                return secret
    return None


def agreed(shares):
    point, span, size = coder.interval(shares)
    return os.path.commonprefix([f"{end:0{8 * size}b}" for end in (point, point + span - 1)])[:1024]


def carried(sentences, variant_bits, head):
    bits = ""
    for sentence in sentences:
        if hidden := sentence[variant_bits:]:
            seed = b"stego 2 whitening" + bytes([int(sentence[:variant_bits], 2)]) + len(bits).to_bytes(4) + head
            mask = "".join(f"{byte:08b}" for byte in hashlib.shake_128(seed).digest(128))
            bits += "".join("01"[a != b] for a, b in zip(hidden, mask, strict=False))
    return bytes(int(bits[at : at + 8], 2) for at in range(0, len(bits) - 7, 8))


def clls_shares(file, spellings, bits):
    def allowed_after(before):
        word = before.rpartition(" ")[2]
        if word[-1:] in (",", ";", ":"):
            return {" "}
        return {c for c in net.alphabet if word + c in stems} | (set(" ,;:.!?") if word in words else set())

    words = {word for word in file.lines("words") if list(text.spellings(word.casefold())) == [f"{word}."]}
    net, stems = clls.Lstm(file, "\n"), clls.stems(words)
    for spelling in (text.fold(each, file.lines("words")) for each in spellings):
        shares = []
        for at, character in enumerate(spelling):
            shares.append(net.share(allowed_after(spelling[:at]), character, bits))
            if character in net.alphabet:
                net.feed(character)
        net.feed(" ")
        yield shares if spelling[-1] in allowed_after(spelling[:-1]) else [coder.EMPTY] * 2


def stbs_shares(file, spellings, bits, optimal):
    diagram, words = stbs.Diagram(file), file.lines("words")
    for spelling in spellings:
        yield diagram.shares(0, re.findall("[^ ,;:.!?]+|[^ ]", text.fold(spelling, words)), bits, optimal)


def llm_shares(file, spellings):
    rules = runpy.run_path(str(ROOT / "stego/formats/v2/prompts.py"))
    tokeniser, network = llm.Tokeniser(file), llm.Network(file)
    inverse_temperature = rules["INVERSE_TEMPERATURES"].get(file.id, rules["INVERSE_TEMPERATURE"])
    sampling = rules["MARGIN"], rules["REPETITION_PENALTY"], inverse_temperature, rules["BREVITY_PENALTY"]
    tables = llm.Tables(file, tokeniser, *sampling)
    prompt = [rules["DOCUMENT_TOKEN"], *tokeniser.encode(rules["PROMPT"]), *tokeniser.encode(rules["HEADING_END"])]
    for message in _messages(spellings, tokeniser, rules):
        tokens = [token for sentence, _ in message for token in sentence]
        rows = network.logits(prompt + tokens[:-1], len(tokens))
        shares = (tables.share(tokens[:at], rows[at], token) for at, token in enumerate(tokens))
        for sentence, is_whole in message:
            own = list(itertools.islice(shares, len(sentence)))
            yield own if is_whole else [coder.EMPTY] * 2


def _messages(spellings, tokeniser, rules):
    """Each a list of its sentences' tokens, and of whether those are all of them."""
    message, characters, most = [], 0, rules["SENTENCE_TOKENS"]
    for spelling in spellings:
        tokens = tokeniser.encode(f" {spelling}")
        message.append((tokens[:-1][: most - 1] + tokens[-1:], len(tokens) <= most))
        characters += len(spelling) + 1
        if (
            characters >= rules["MESSAGE_CHARACTERS"]
            or sum(len(kept) for kept, _ in message) >= rules["MESSAGE_TOKENS"]
        ):
            yield message
            message, characters = [], 0
    if message:
        yield message
