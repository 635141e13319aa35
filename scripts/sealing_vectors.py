"""Write tests/format_2/sealing_vectors.json from the library. Run it to add cases: no recorded answer may change.

python -m scripts.sealing_vectors
"""

import json
import random
import zlib
from collections.abc import Iterator
from typing import Any
from unittest import mock

import stego
from stego.formats.packing import RAW_DEFLATE, Kind
from stego.formats.v2 import backup, cards, compression
from tests.format_2.sealing_cases import PATH, answer, describe, seal_packed, to_key

Case = tuple[str, str, dict[str, Any]]  # the action, a name, and what is given

ANA, BEN, EVE = (stego.Identity(random.Random(name).randbytes(32)) for name in ("Ana", "Ben", "Eve"))
MESSAGE = "Meet me at nine."
NOISE = random.Random("noise").randbytes(2_100)
SECRETS: dict[str, str | bytes] = {
    "a message": MESSAGE,
    "one character": "a",
    "capitals and quotes": 'I said "NO WAY", and i’m sure: “McCoy” isn\'t; OK? Yes!',
    "digits and signs": "PIN 4821, £30 @ 9:15 (gate #2) ~ see you by the old station",
    "line breaks": "\n\nfirst line\r\n\r\n  second  line\t\n",
    "emoji": "see you there 👩🏽‍🚀 with the others ❤️",
    "Chinese": "九点在老地方见。",
    "German": "Grüß Oma von mir! Der Schlüssel für die Gartenlaube liegt im Flur.",
    "Spanish": "¿Vienes mañana a las 9:30? ¡NO SE LO DIGAS a McCoy! 🙂",
    "Russian": "Всё в порядке.\r\nПароль от wifi лежит на кухне, под хлебницей",
    "Turkish": "İyi akşamlar, yarın IŞIK yanınca gel.",
    "Hindi": "कल सुबह स्टेशन पर मिलते हैं।",
    "bytes that are German": "Wir sehen uns morgen früh.".encode(),
    "a byte order mark": "\ufeffhello there\0",
    "a two-byte header": "The codes are " + ", ".join(map(str, random.Random("codes").sample(range(10**9), 32))),
    "lone surrogates": "low \udc00 then high \ud83d",
    "a long text": "Over and over. " * 150,
    "bytes that are text": MESSAGE.encode(),
    "bytes that repeat": b"\xff\x00" * 100,
    "random bytes": NOISE[:40],
    "a three-byte header": NOISE,
    "a text file": stego.NamedFile(MESSAGE.encode(), "plan.txt"),
    "a file with an odd name": stego.NamedFile(NOISE[:20], "\ufeffÉté 🌞 <b>.bin"),
    "a file with the longest name": stego.NamedFile(b"\xff", "é" * 127 + "x"),
}
# As the sender typed it, and as the receiver did.
PASSPHRASES = {
    "outer space": ("plum river", " \tplum river\r\n"),
    "a phone's typography": ('it\'s "ours" - ok', "it’s\xa0“ours” – o\u200bk"),
    "accents": ("café crème", "cafe\u0301 cre\u0300me"),
    "generated": ("lusab-babad-gutih-tugad-sinoz", "Lusab  BABAD – gutih tugad-sinoz "),
    "emoji": ("❤️ 👩‍🚀 plum river", "❤ 👩🚀 plum river"),
    "newer than Unicode 3.2": ("plum \u1d2c\U0001f130 ﬁg", "plum \u1d2c\U0001f130 fig"),
    "a lone surrogate": ("plum river \ud83d", "plum river \ud83d"),
    "too weak to seal with": ("a", "a"),
    "refused, for its case": ("plum river", "Plum river"),
    "refused, for a newer character": ("plum river A", "plum river \u1d2c"),
}
UNTIDY = {
    "lookalikes": "‘’‚‛′ʼʹ´‹› “”„‟″«»〝〞 ‐‑‒–—―−⁃﹘ ‴ ŉ",
    "invisible": "a\0\xad\u034f\u061c\u180e\u200d\u202e\u2060\ufe0f\ufeff\U000e0041b",
    "compatible": "ｆｕｌｌ ① ㎏ ½ … 𝐀 \u1112\u1161\u11ab",
    "accents around an invisible": "e\u200b\u0323\u0301",
    "accents around a newer one": "e\u1dc0\u0301 \u2c7c\u0301",
    "surrogates around an invisible": "\ud835\u200b\udc00",
}


def between(me: stego.Identity, other: stego.Identity) -> dict[str, str]:
    return {"identity": me.private_bytes.hex(), "card": other.card}


def payload(key: dict[str, str], kind: Kind, body: bytes) -> bytes:
    sender = to_key(key)
    return seal_packed(sender, random.Random(body).randbytes(sender.salt_bytes), kind, body)


def secrets() -> Iterator[Case]:
    for name, secret in SECRETS.items():
        yield "pack", name, {"secret": describe(secret)}
        sealed = payload(between(ANA, BEN), *compression.pack(secret))
        yield "open", name, {"payload": sealed.hex(), "key": between(BEN, ANA)}


def passphrases() -> Iterator[Case]:
    for name, text in UNTIDY.items():
        yield "tidy", name, {"text": text}
    for name, (sent, typed) in PASSPHRASES.items():
        sealed = payload({"passphrase": sent}, *compression.pack(MESSAGE))
        yield "open", f"passphrase, {name}", {"payload": sealed.hex(), "key": {"passphrase": typed}}


def readings() -> Iterator[Case]:
    whole = payload(between(ANA, BEN), *compression.pack(MESSAGE))
    yield "open", "one's own message", {"payload": whole.hex(), "key": between(ANA, BEN)}
    yield "open", "a message to another", {"payload": whole.hex(), "key": between(EVE, ANA)}
    changed = {f"the first {size} bytes": whole[:size] for size in (0, 7, 8, 11, 12, len(whole) - 1)}
    changed["bytes past the end"] = whole + NOISE[:9]
    for at in (0, 7, 9, 11, len(whole) - 1):
        changed[f"byte {at} changed"] = whole[:at] + bytes([whole[at] ^ 0x81]) + whole[at + 1 :]
    for name, data in changed.items():
        yield "open", name, {"payload": data.hex(), "key": between(BEN, ANA)}


def hostile_bodies() -> Iterator[Case]:
    bodies = {
        "nothing": (Kind.TEXT_RAW, b""),
        "no UTF-8": (Kind.TEXT_RAW, b"\xed\xa0\xff"),
        "no deflate": (Kind.BYTES_DEFLATED, b"\xff\xff"),
        "deflate cut short": (Kind.BYTES_DEFLATED, zlib.compress(NOISE[:50], 9, RAW_DEFLATE)[:-1]),
        "deflate one byte too long": (Kind.BYTES_DEFLATED, zlib.compress(bytes(32_769), 9, RAW_DEFLATE)),
        "a megabyte of deflate": (Kind.TEXT_DEFLATED, zlib.compress(bytes(10**6), 9, RAW_DEFLATE)),
        "no modelled text": (Kind.TEXT_MODELLED, b"\xff" * 40),
        "no listed text": (Kind.TEXT_LISTED, b"\xff" * 40),
        "a listed text in a file": (Kind.NAMED, b"\x01a\x06x"),
        "a path for a name": (Kind.NAMED, b"\x04../a\x05x"),
        "a name past the end": (Kind.NAMED, b"\x09abc"),
        "a name on a text": (Kind.NAMED, b"\x01a\x04x"),
        "a name on a name": (Kind.NAMED, b"\x01a\x07\x01b\x05x"),
    }
    for name, packed in bodies.items():
        yield "open", name, {"payload": payload(between(ANA, BEN), *packed).hex(), "key": between(BEN, ANA)}


def sealings() -> Iterator[Case]:
    given_secrets: dict[str, dict[str, Any]] = {
        "to a contact": {"text": MESSAGE},
        "an empty text": {"text": ""},
        "an empty file": {"name": "a", "bytes": ""},
        "too many characters": {"text": "a", "times": 32_769},
        "too many bytes of text": {"text": "é", "times": 16_385},
        "too large a file": {"name": "a", "bytes": "00", "times": 32_769},
        "a name with a slash": {"name": "a/b", "bytes": "00"},
        "a name of dots": {"name": "..", "bytes": "00"},
        "too long a name": {"name": "é" * 128, "bytes": "00"},
    }
    for name, secret in given_secrets.items():
        yield "seal", name, {"secret": secret, "key": between(ANA, BEN)}
    given_passphrases = {
        "good": "plum river",
        "blank": " \u200b\u3000\x1c",
        "short": "plum  \n",
        "seven emoji": "🍎🍐🍊🍋🍌🍉🍇",
        "common": "ＰassWord",
        "of one letter": "zzzzzzzzzzzzz",
        "too long": "ab" * 513,
    }
    for name, typed in given_passphrases.items():
        yield "seal", f"passphrase, {name}", {"secret": {"text": MESSAGE}, "key": {"passphrase": typed}}


def typed_cards() -> Iterator[Case]:
    card = BEN.card
    order_8 = bytes.fromhex("e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800")
    typed = {
        "as it is": card,
        "in a link": f"https://example.org/contacts/#{card}\n",
        "retyped": "Stego – " + " ".join(card[6:].upper().replace("0", "O").replace("1", "l")),
        "without its prefix": card[6:],
        "a wrong character": card[:20] + ("a" if card[20] != "a" else "b") + card[21:],
        "cut short": card[:-1],
        "with a letter that none has": card[:-1] + "u",
        "empty": "",
        "in a long text": " " * 2_000 + card,
        "one's own": ANA.card,
        "zero": cards.spell(bytes(32)),
        "one": cards.spell((1).to_bytes(32, "little")),
        "minus one": cards.spell((2**255 - 20).to_bytes(32, "little")),
        "of order eight": cards.spell(order_8),
        "past the prime": cards.spell((2**255 - 10).to_bytes(32, "little")),
    }
    for name, text in typed.items():
        yield "card", name, {"identity": ANA.private_bytes.hex(), "card": text}
    yield "card", "from the other side", between(BEN, ANA)


def backups() -> Iterator[Case]:
    def made(contacts: dict[str, str]) -> str:
        key, contents = to_key({"passphrase": "plum river"}), backup.Contents(ANA.private_bytes, contacts)
        with mock.patch.object(backup, "rng", random.Random(str(contacts))):
            return backup.seal(contents, lambda salt: key.derive(salt)[0].secret)

    text = made({"Bén 🌞": BEN.card, "__proto__": EVE.card.upper()})
    texts = {
        "wrapped": f" {text[:9]}\r\n{text[9:70]}\xa0\n{text[70:]}\n",
        "something else": BEN.card,
        "cut short": text[:-3],
        "a changed character": text[:40] + ("A" if text[40] != "A" else "B") + text[41:],
        "a stray character": text[:40] + "!" + text[40:],
        "with an unsafe card": made({"Ben": cards.spell(bytes(32))}),
    }
    for name, each in texts.items():
        yield "restore", name, {"backup": each, "passphrase": "plum river"}
    yield "restore", "a wrong passphrase", {"backup": text, "passphrase": "plum rivers"}


def main() -> None:
    groups = (secrets, passphrases, readings, hostile_bodies, sealings, typed_cards, backups)
    lines = [
        json.dumps({"action": action, "name": name, "given": given, "answer": answer(action, given)})
        for group in groups
        for action, name, given in group()
    ]
    PATH.write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()
