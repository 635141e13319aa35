"""Writes vectors.json: python -m tests.format_2.write_vectors

Covers that were sent depend on the format, so once it is released only add to the file: a run keeps the vectors
that are there. `--afresh` replaces them all.

A vector has a `text`, its `model`, perhaps a `serial`, and the receiver's key: a `passphrase`, or an `identity` (the
private key in hex) and the other's `card`. It gives a `secret`, or `secret_hex` and perhaps a `file_name`, or else the
`error` and its `code`. `bits` names the coding, and `pasted` marks a text that holds more than its cover.
"""

import json
import sys
from pathlib import Path

import stego
from tests.library.support import MESSAGE, PASSPHRASE, seeded_by

PATH = Path(__file__).with_name("vectors.json")
SHORT = "North gate, 9pm."
LLM = "smollm2-135m"
ANA, BEN = stego.Identity(b"a" * 32), stego.Identity(b"b" * 32)
# The sender's key, and the receiver's as a vector states it.
TO_BEN = ANA.contact(BEN.card), {"identity": BEN.private_bytes.hex(), "card": ANA.card}
OWN_COPY = ANA.contact(BEN.card), {"identity": ANA.private_bytes.hex(), "card": BEN.card}
OWN = {1: "“Zoë’s” well-known flight lands at 9:30 🙂", 2: "I think that would be really nice."}


def under(sent, received):
    return sent, {"passphrase": received}


def vector(secret=SHORT, model="everyday", keys=None, own=None, paste=None, **options):
    """`own` maps places to the sender's sentences, and `paste` makes the text from the cover's parts."""
    key, stated = keys or under(PASSPHRASE, PASSPHRASE)
    hidden = stego.hide(secret, key, model=model, **options)
    for index, sentence in (own or {}).items():
        hidden = stego.rewrite(hidden, index, sentence)
    fields = {"model": model, **stated, "text": (paste or "\n\n".join)(hidden.parts), "serial": hidden.serial}
    fields["bits"] = options.get("bits", 4 if options.get("optimal") else 0)
    if isinstance(secret, str):
        return fields | {"secret": secret}
    return fields | {"secret_hex": secret.hex(), "file_name": getattr(secret, "name", None)}


def failure(error, code, changes=None, **keywords):
    fields = vector(**{"secret": MESSAGE} | keywords) | (changes or {})
    return fields | {"secret": None, "error": error, "code": code}


def as_chat(parts):
    return "\n".join(f"[10:1{n}] Ana: {part}\n[10:1{n}] Ben: ok, see you at 6" for n, part in enumerate(parts))


def cut(parts):
    words = " ".join(parts).split()
    return " ".join(words[: next(at for at in range(len(words) * 2 // 3, len(words)) if words[at - 1].isalpha())])


def changed(parts):
    return " ".join(parts).replace(cut(parts), f"{cut(parts)} zzyzx")


def twice(parts):
    return "\n\n".join([*parts, stego.hide("Another.", PASSPHRASE).text])


RECIPES = {
    "clls": lambda: vector(MESSAGE),
    "clls, gutenberg": lambda: vector(model="gutenberg"),
    **{f"clls, {bits} bits": lambda bits=bits: vector(bits=bits) for bits in (1, 2, 3)},
    "clls, opening": lambda: vector(opening="Hi Ann, I was"),
    "clls, reply": lambda: vector(reply_to="Free on Saturday? 🙂"),
    "clls, own sentences": lambda: vector(own=OWN),
    "clls, parts": lambda: vector(MESSAGE, part_length=100),
    "clls, parts in a chat": lambda: vector(MESSAGE, part_length=100, paste=as_chat) | {"pasted": True},
    "clls, capitals and no last stop": lambda: vector(paste=lambda parts: parts[0].upper()[:-1]),
    "stbs": lambda: vector(MESSAGE, "everyday-stbs"),
    "stbs, reviews": lambda: vector(model="reviews"),
    **{f"stbs, {bits} bits": lambda bits=bits: vector(model="everyday-stbs", bits=bits) for bits in (1, 2, 3, 4)},
    "stbs, optimal": lambda: vector(model="everyday-stbs", optimal=True),
    "stbs, optimal, 2 bits, own sentences": lambda: vector(model="everyday-stbs", optimal=True, bits=2, own=OWN),
    "stbs, own sentences and parts": lambda: vector(MESSAGE, "everyday-stbs", own=OWN, part_length=100),
    "stbs, contact": lambda: vector("k", "everyday-stbs", TO_BEN),
    "llm, two messages and own sentences": lambda: vector(SHORT, LLM, own=OWN),
    "llm, reply and contact": lambda: vector("ok", LLM, TO_BEN, reply_to="Free on Saturday? 🙂"),
    "contact": lambda: vector(keys=TO_BEN),
    "contact, the sender's own copy": lambda: vector(keys=OWN_COPY),
    "passphrase, typography": lambda: vector(
        keys=under("Zo\xeb's ﬁne dog 🫠", " Zoe\u0308’s fine\xa0dog\u200b 🫠\r\n")
    ),
    "passphrase, generated": lambda: vector(
        keys=under("babab-dizus-kolam-tuvir-zanop", "Babab dizus kolam tuvir zanop")
    ),
    "modelled text with escapes": lambda: vector('I said "NO WAY" to Zoë’s plan,\n\nand that is  the end of it 🙂'),
    "listed text": lambda: vector("Встретимся у моста в 9:30, Zoë 🙂"),
    "modelled bytes": lambda: vector(b"a text file with a line\n"),
    "deflated text": lambda: vector("ha" * 1500),
    "deflated bytes": lambda: vector(b"\xff\0" * 300),
    "raw text": lambda: vector("你好\ud800"),
    "raw bytes": lambda: vector(b"\xcd\x07\x2c"),
    "named file": lambda: vector(stego.NamedFile(b"Meet me at the gate.\n", "plän.txt")),
    "wrong passphrase": lambda: failure("RevealError", "wrong_key", {"passphrase": "wrong horse"}),
    "wrong contact": lambda: failure("RevealError", "wrong_key", {"card": stego.Identity(b"c" * 32).card}, keys=TO_BEN),
    "cut": lambda: failure("RevealError", "text_cut", paste=cut),
    "changed": lambda: failure("RevealError", "text_changed", paste=changed),
    "part missing": lambda: failure(
        "RevealError", "part_missing", part_length=120, paste=lambda parts: "\n\n".join(parts[:-1])
    ),
    "no cover": lambda: failure("NotACoverError", "not_a_cover", {"text": "Invoice 4471 is overdue, please pay it."}),
    "several secrets": lambda: failure("SeveralSecretsError", "several_secrets", {"pasted": True}, paste=twice),
    "no serial": lambda: failure("SerialNeededError", "serial_needed", {"serial": None}, model="everyday-stbs"),
    "foreign serial": lambda: failure("RevealError", "wrong_key", {"serial": "7K2M-9QXD-04TB-HW5E"}, model="reviews"),
    "short serial": lambda: failure("RevealError", "serial_malformed", {"serial": "7K2M-9QXD"}, model="reviews"),
}


def main():
    kept = [] if "--afresh" in sys.argv or not PATH.exists() else json.loads(PATH.read_text("utf-8"))
    vectors = {each["name"]: each for each in kept}
    for name, recipe in RECIPES.items():
        if name not in vectors:
            with seeded_by(name):
                vectors[name] = {"name": name} | {key: value for key, value in recipe().items() if value is not None}
    PATH.write_text(json.dumps(list(vectors.values()), indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
