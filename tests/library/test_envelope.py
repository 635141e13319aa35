"""Sealing in format 2: the envelope, and how a secret is packed into it."""

import zlib

import numpy as np
import pytest

import stego
from stego.formats import packing
from stego.formats.packing import Kind
from stego.formats.v2 import compression, envelope
from tests.library.support import MESSAGE, PASSPHRASE, cheap_keys, refusal  # noqa: F401

KEYS = envelope.subkeys(bytes(32))
both_salts = pytest.mark.parametrize("salt", [bytes(7), bytes(2)], ids=["passphrase", "contact"])


@both_salts
@pytest.mark.parametrize(("length", "header"), [(0, 1), (127, 1), (128, 2), (2047, 2), (2048, 3)])
def test_overhead(salt, length, header):
    sealed = envelope.seal(KEYS, salt, Kind.TEXT_MODELLED, bytes(length))
    assert len(sealed) == len(salt) + 9 + header + length
    assert envelope.unseal(KEYS, len(salt), sealed + b"and more") == (len(sealed), (Kind.TEXT_MODELLED, bytes(length)))


@both_salts
def test_any_changed_bit_after_the_salt_or_another_key_is_refused(salt):
    sealed = envelope.seal(KEYS, salt, Kind.BYTES_RAW, b"secret")
    for bit in range(8 * (len(sealed) - len(salt))):
        changed = (int.from_bytes(sealed) ^ 1 << bit).to_bytes(len(sealed))
        assert envelope.unseal(KEYS, len(salt), changed).content is None
    assert envelope.unseal(envelope.subkeys(b"\1" * 32), len(salt), sealed).content is None


@both_salts
def test_the_key_knows_a_payload_that_stops_short_and_asks_for_more(salt):
    sealed = envelope.seal(KEYS, salt, Kind.BYTES_RAW, bytes(300))
    for end in range(envelope.HEAD_BYTES, 30):
        size, content = envelope.unseal(KEYS, len(salt), sealed[:end])
        assert size > end and content is None
    assert size == len(sealed)


@pytest.mark.usefixtures("cheap_keys")
@pytest.mark.parametrize("kind", ["passphrase", "contact"])
def test_no_bit_of_a_sealed_message_is_fixed(kind):
    key = PASSPHRASE if kind == "passphrase" else stego.Identity(bytes(32)).contact(stego.Identity(b"a" * 32).card)
    sealed = [stego.sealed.seal(b"\xffsame", key) for _ in range(1000)]
    ones = np.unpackbits(np.array([list(payload) for payload in sealed], np.uint8), axis=1).mean(0)
    assert ones.min() > 0.43 and ones.max() < 0.57


@pytest.mark.parametrize(
    ("secret", "kind"),
    [
        (MESSAGE, Kind.TEXT_MODELLED),
        (MESSAGE.encode(), Kind.BYTES_MODELLED),
        (MESSAGE * 30, Kind.TEXT_DEFLATED),
        (bytes(range(128, 140)) * 50, Kind.BYTES_DEFLATED),
        ("\ud800", Kind.TEXT_RAW),
        (b"\xff\x01", Kind.BYTES_RAW),
        (stego.NamedFile(b"\xff\x01", "a.bin"), Kind.NAMED),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_the_shortest_form_is_taken(secret, kind):
    packed = compression.pack(secret)
    assert packed[0] is kind and compression.unpack(*packed) == secret


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        (Kind.BYTES_DEFLATED, zlib.compress(bytes(10**7), 9, packing.RAW_DEFLATE)),
        (Kind.TEXT_RAW, b""),
        (Kind.TEXT_RAW, b"\xff"),
        (Kind.NAMED, b"\4../x\5data"),
        (Kind.NAMED, b"\1a\4text"),
        (Kind.NAMED, b"\1a\7\1b\5data"),
        (Kind.NAMED, b"\x40cut"),
    ],
    ids=["bomb", "empty", "not UTF-8", "a path", "a named text", "named twice", "a cut name"],
)
def test_a_hostile_body_is_refused(kind, body):
    assert refusal(compression.unpack, kind, body).code == "invalid_secret"
