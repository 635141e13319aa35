"""An identity and its contacts under a passphrase, as a text that a browser and the command both read.

"stego-backup-" + base64url(salt | nonce | AES-256-GCM(JSON) | checksum), without padding
"""

import base64
import binascii
import hashlib
import json
import re
from collections.abc import Callable
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from stego.errors import InputError
from stego.randomness import rng

PREFIX = "stego-backup-"
SALT_BYTES = 16
NONCE_BYTES = 12
TAG_BYTES = 16
CHECKSUM_BYTES = 4  # not a defence: it tells a damaged backup from a wrong passphrase
LONGEST = 1_000_000  # characters

Derive = Callable[[bytes], bytes]  # from a salt to the passphrase's key


class Contents(NamedTuple):
    identity: bytes  # the private key
    cards: dict[str, str]  # by the contact's name

    def __repr__(self) -> str:
        return f"<an identity and {len(self.cards)} cards>"

    def to_json(self) -> bytes:
        return json.dumps({"identity": self.identity.hex(), "contacts": self.cards}).encode()

    @classmethod
    def from_json(cls, data: bytes) -> "Contents":
        """Raises ValueError for anything but the shape that `to_json` writes."""
        try:
            values = json.loads(data)
        except RecursionError:
            values = None
        match values:
            case {"identity": str(identity), "contacts": dict(cards)} if re.fullmatch("[0-9a-fA-F]{64}", identity):
                if all(isinstance(card, str) for card in cards.values()):
                    return cls(bytes.fromhex(identity), cards)
        raise ValueError("not an identity with its contacts")


def seal(contents: Contents, derive: Derive) -> str:
    salt, nonce = rng.randbytes(SALT_BYTES), rng.randbytes(NONCE_BYTES)
    data = salt + nonce + AESGCM(derive(salt)).encrypt(nonce, contents.to_json(), None)
    return PREFIX + base64.urlsafe_b64encode(data + _checksum(data)).decode().rstrip("=")


def unseal(text: str, derive: Derive) -> Contents:
    data = checked(text)
    salt, rest = data[:SALT_BYTES], data[SALT_BYTES:]
    nonce, encrypted = rest[:NONCE_BYTES], rest[NONCE_BYTES:]
    key = derive(salt)
    try:
        return Contents.from_json(AESGCM(key).decrypt(nonce, encrypted, None))
    except InvalidTag:
        message = "This passphrase does not open the backup. The backup itself is whole, so try another."
        raise InputError(message, field="passphrase", code="wrong_passphrase") from None
    except ValueError:
        raise damaged() from None


def checked(text: object) -> bytes:
    """A whole backup's bytes, without the checksum. It takes no passphrase to tell."""
    signs = "".join(text.split()) if isinstance(text, str) and len(text) <= LONGEST else ""
    if not signs.startswith(PREFIX):
        raise InputError(f"This is not a backup. One begins with '{PREFIX}'.", field="backup", code="not_a_backup")
    signs = signs.removeprefix(PREFIX)
    if not re.fullmatch("[A-Za-z0-9_-]+", signs):
        raise damaged()
    try:
        whole = base64.urlsafe_b64decode(signs + "==")
    except binascii.Error:
        raise damaged() from None
    data, checksum = whole[:-CHECKSUM_BYTES], whole[-CHECKSUM_BYTES:]
    if len(data) < SALT_BYTES + NONCE_BYTES + TAG_BYTES or checksum != _checksum(data):
        raise damaged()
    return data


def damaged() -> InputError:
    message = "This backup is damaged or cut short. Copy it again, whole, or use another."
    return InputError(message, field="backup", code="damaged_backup")


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:CHECKSUM_BYTES]
