"""Format 2's keys, envelope, cards and backups."""

import base64
import hashlib
import hmac
import json
import re
from functools import cache, partial

from argon2.low_level import Type, hash_secret_raw
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from tests.decoder import clls, packing, stbs, word_lists
from tests.decoder.model_file import bundled
from tests.decoder.text import tidy

CONSONANTS, VOWELS = "bdfghjklmnprstvz", "aiou"
SAYABLE = (CONSONANTS, VOWELS, CONSONANTS, VOWELS, CONSONANTS)


def hkdf(secret, info, length=32):
    return HKDF(SHA256(), length, None, info).derive(secret)


@cache
def argon2id(passphrase, salt, length):
    return hash_secret_raw(passphrase.encode(), salt, 3, 64 * 1024, 4, length, Type.ID)


class Passphrase:
    salt_bytes = 7

    def __init__(self, typed):
        self.spelling, word = tidy(typed).strip(" \t\n\v\f\r"), "".join(f"[{signs}]" for signs in SAYABLE)
        if re.fullmatch(f"{word}([ -]+{word}){{4}}", self.spelling, re.IGNORECASE | re.ASCII):
            self.spelling = re.sub("[ -]+", "-", self.spelling.lower())

    def masters(self, salt):
        return [argon2id(self.spelling, b"stego 2 salt" + salt, 32)]


class Contact:
    salt_bytes = 2

    def __init__(self, private_bytes, card):
        data = stbs.from_base_32(card.removeprefix("stego-"))
        private, self.theirs = X25519PrivateKey.from_private_bytes(private_bytes), data[:32]
        assert data[32:] == hashlib.sha256(b"stego 2 card" + self.theirs).digest()[:3]
        self.mine = private.public_key().public_bytes_raw()
        self.shared = private.exchange(X25519PublicKey.from_public_bytes(self.theirs))

    def masters(self, salt):
        """For what its owner sent, and for what they received."""
        directions = (self.mine + self.theirs, self.theirs + self.mine)
        return [hkdf(self.shared, b"stego 2 contact" + direction + salt) for direction in directions]

    def check_words(self):
        data = hkdf(self.shared, b"stego 2 check words" + b"".join(sorted((self.mine, self.theirs))))[:12]
        numbers, shifts = [int.from_bytes(data[at : at + 2]) for at in range(0, 12, 2)], (12, 10, 6, 4, 0)
        letters = list(zip(SAYABLE, shifts, strict=True))
        return " ".join("".join(signs[(n >> shift) % len(signs)] for signs, shift in letters) for n in numbers)


def _subkeys(master):
    keys = hkdf(master, b"stego 2 envelope", 96)
    return keys[:32], keys[32:64], keys[64:]


def _crypt(cipher, tag, data):
    return Cipher(algorithms.AES(cipher), modes.CTR(tag + bytes(8))).encryptor().update(data)


def seal(data, key, salt):
    """Bytes as they are, which is kind 5, under the longest header."""
    mac, cipher, check = _subkeys(key.masters(salt)[0])
    plaintext = (0b11_101 << 19 | len(data)).to_bytes(3) + data
    tag = hmac.digest(mac, plaintext, "sha256")[:8]
    sealed = salt + tag + _crypt(cipher, tag, plaintext)
    return sealed[:7] + hmac.digest(check, sealed[:7], "sha256")[:1] + sealed[7:]


def unseal(payload, key):
    """The secret, or None."""
    if len(payload) < key.salt_bytes + 10:
        return None
    rest = (payload[:7] + payload[8:])[key.salt_bytes :]
    for mac, cipher, check in map(_subkeys, key.masters(payload[: key.salt_bytes])):
        if hmac.digest(check, payload[:7], "sha256")[0] == payload[7]:
            tag, plaintext = rest[:8], _crypt(cipher, rest[:8], rest[8:])
            size, kind, length = packing.header(plaintext)
            if hmac.digest(mac, plaintext[: size + length], "sha256")[:8] == tag:
                body = plaintext[size:][:length]
                if kind == 6:
                    return word_lists.decompress(body)
                return packing.unpack(kind, body, partial(clls.decompress, bundled("compressor")))
    return None


def open_backup(text, passphrase):
    data = base64.urlsafe_b64decode("".join(text.split()).removeprefix("stego-backup-") + "==")
    assert hashlib.sha256(data[:-4]).digest()[:4] == data[-4:]
    [key] = Passphrase(passphrase).masters(data[:16])
    return json.loads(AESGCM(key).decrypt(data[16:28], data[28:-4], None))
