"""The library's answer to each case in sealing_vectors.json. tests/site/sealing/cases.js gives a browser's.

Bytes are in hex. A secret is {"text"} or {"name", "bytes"}, either with "times" to repeat it. A key is {"passphrase"},
or {"identity", "card"}: one's own private key and the other's card.
"""

import json
import tempfile
from pathlib import Path

import stego
from stego import sealed, sealing
from stego.formats.packing import Kind, to_bytes
from stego.formats.v2 import compression, envelope
from stego.formats.v2.text import tidy
from stego.keys import as_key
from stego.keys.book import Book
from stego.progress import Reporter

PATH = Path(__file__).with_name("sealing_vectors.json")


def vectors():
    return json.loads(PATH.read_text())


def answer(action, given):
    try:
        return ACTIONS[action](**given)
    except stego.StegoError as error:
        return {"error": error.code, "field": error.field}


def to_secret(described):
    times = described.get("times", 1)
    if "text" in described:
        return described["text"] * times
    data = bytes.fromhex(described["bytes"]) * times
    return data if described["name"] is None else stego.NamedFile(data, described["name"])


def describe(secret):
    if isinstance(secret, str):
        return {"text": secret}
    return {"name": getattr(secret, "name", None), "bytes": secret.hex()}


def to_key(described):
    if "passphrase" in described:
        return as_key(described["passphrase"])
    return stego.Identity(bytes.fromhex(described["identity"])).contact(described["card"])


def seal_packed(key, salt, kind, body):
    return envelope.seal(envelope.subkeys(key.derive(salt)[0].secret), salt, kind, body)


def _tidy(text):
    return {"utf8": to_bytes(tidy(text)).hex()}


def _pack(secret):
    """Deflate's bytes are not part of the format, so they are left out."""
    kind, body = compression.pack(to_secret(secret))
    return {"kind": kind, "body": None if kind in (Kind.TEXT_DEFLATED, Kind.BYTES_DEFLATED) else body.hex()}


def _seal(secret, key):
    return {"size": len(sealed.seal(to_secret(secret), to_key(key)))}


def _open(payload, key):
    size, message = sealing.Opener(to_key(key), Reporter()).try_payload(bytes.fromhex(payload))
    if message is None:
        return {"size": size}
    return {"size": size, "secret": describe(message.secret), "is_mine": message.is_mine}


def _card(identity, card):
    me = stego.Identity(bytes.fromhex(identity))
    contact = me.contact(card)
    return {"mine": me.card, "theirs": contact.card, "check_words": contact.check_words}


def _restore(backup, passphrase):
    with tempfile.TemporaryDirectory() as folder:
        book = Book(folder)
        card = book.restore(backup, passphrase).card
        return {"mine": card, "contacts": {name: contact.card for name, contact in book.contacts().items()}}


ACTIONS = {"tidy": _tidy, "pack": _pack, "seal": _seal, "open": _open, "card": _card, "restore": _restore}
