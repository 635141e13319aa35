"""salt | tag (8) | encrypted header and body, with a check byte put in after the first seven bytes.

This is SIV (Rogaway and Shrimpton, 2006): the tag is an HMAC of the plaintext, and also the counter block of AES-CTR.
The check byte is keyed too, so without the key every byte looks random. It tells a wrong key from a missing part,
and stops a reveal from reading on in a text that is not meant for it.
"""

import hmac
from dataclasses import dataclass, field
from typing import NamedTuple

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from stego.formats import packing
from stego.formats.packing import Kind

TAG_BYTES = 8
CHECKED_BYTES = 7  # no salt is longer
HEAD_BYTES = CHECKED_BYTES + 1
MOST_OVERHEAD = HEAD_BYTES + TAG_BYTES + packing.LONGEST_HEADER
SMALLEST, LARGEST = 12, packing.LONGEST_BODY + MOST_OVERHEAD  # bytes in a payload


@dataclass(frozen=True)
class Subkeys:
    mac: bytes = field(repr=False)
    cipher: bytes = field(repr=False)
    check: bytes = field(repr=False)


class Opened(NamedTuple):
    """What a key makes of some bytes."""

    size: int = 0  # of the whole payload, as far as these bytes tell; 0 under a wrong key
    content: tuple[Kind, bytes] | None = None  # only if the tag verified


def subkeys(master: bytes) -> Subkeys:
    raw = HKDF(SHA256(), length=96, salt=None, info=b"stego 2 envelope").derive(master)
    return Subkeys(mac=raw[:32], cipher=raw[32:64], check=raw[64:])


def seal(keys: Subkeys, salt: bytes, kind: Kind, body: bytes) -> bytes:
    plaintext = packing.header(kind, len(body)) + body
    tag = _tag(keys, plaintext)
    sealed = salt + tag + _crypt(keys, tag, plaintext)
    return sealed[:CHECKED_BYTES] + _check_byte(keys, sealed) + sealed[CHECKED_BYTES:]


def unseal(keys: Subkeys, salt_bytes: int, payload: bytes) -> Opened:
    """The bytes may stop short of the payload's end, or run past it."""
    if payload[CHECKED_BYTES:HEAD_BYTES] != _check_byte(keys, payload):
        return Opened()
    sealed = (payload[:CHECKED_BYTES] + payload[HEAD_BYTES:])[salt_bytes:]
    tag, encrypted = sealed[:TAG_BYTES], sealed[TAG_BYTES:]
    overhead = salt_bytes + 1 + TAG_BYTES
    header = packing.parse_header(_crypt(keys, tag, encrypted[: packing.LONGEST_HEADER]))
    if header is None or not encrypted:
        return Opened(overhead + 1)
    header_size, kind, length = header
    plaintext = _crypt(keys, tag, encrypted[: header_size + length])
    verified = len(plaintext) == header_size + length and hmac.compare_digest(tag, _tag(keys, plaintext))
    return Opened(overhead + header_size + length, (kind, plaintext[header_size:]) if verified else None)


def _check_byte(keys: Subkeys, payload: bytes) -> bytes:
    return hmac.digest(keys.check, payload[:CHECKED_BYTES], "sha256")[:1]


def _tag(keys: Subkeys, plaintext: bytes) -> bytes:
    return hmac.digest(keys.mac, plaintext, "sha256")[:TAG_BYTES]


def _crypt(keys: Subkeys, tag: bytes, data: bytes) -> bytes:
    return Cipher(algorithms.AES(keys.cipher), modes.CTR(tag.ljust(16, b"\0"))).encryptor().update(data)
