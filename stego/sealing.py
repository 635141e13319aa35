"""secret <-> payload. Nothing else in hiding and revealing sees a secret or a key."""

from typing import NamedTuple

from stego.finding.agenda import Reading
from stego.finding.v1.base import KeyedReading
from stego.finding.v2.search import PayloadReading
from stego.formats.v1 import envelope as envelope_1
from stego.formats.v2 import compression, envelope
from stego.keys import Key, Passphrase
from stego.progress import Reporter
from stego.randomness import rng


class Message(NamedTuple):
    """What came out of a reading."""

    identity: bytes  # tells it from any other message, and not from a quotation of itself
    secret: str | bytes
    is_mine: bool | None = None


def seal(secret: str | bytes, key: Key) -> bytes:
    salt = rng.randbytes(key.salt_bytes)
    return envelope.seal(envelope.subkeys(key.derive(salt)[0].secret), salt, *compression.pack(secret))


class Opener:
    """Tries readings under one key. Each new salt costs a derivation."""

    def __init__(self, key: Key, report: Reporter) -> None:
        self._key, self._report = key, report
        self._keys: dict[bytes, list[tuple[envelope.Subkeys, bool | None]]] = {}
        self._old_keys: dict[tuple[str, bytes], envelope_1.MessageKeys] = {}

    def open(self, reading: Reading) -> Message | None:
        if isinstance(reading, PayloadReading):
            reading.size, message = self.try_payload(reading.payload)
            return message
        if isinstance(reading, KeyedReading) and isinstance(self._key, Passphrase):
            return self._open_format_1(reading, self._key)
        return None

    def try_payload(self, payload: bytes) -> tuple[int, Message | None]:
        """The payload's whole size if these bytes begin one under this key, or else 0; and its message."""
        salt, largest = payload[: self._key.salt_bytes], 0
        if salt not in self._keys:
            self._report("Trying the key")
            self._keys[salt] = [(envelope.subkeys(secret), is_mine) for secret, is_mine in self._key.derive(salt)]
        for keys, is_mine in self._keys[salt]:
            size, content = envelope.unseal(keys, len(salt), payload)
            if content:
                return size, Message(payload[:size], compression.unpack(*content), is_mine)
            # If both directions pass the check byte, the one that needs more bytes must get its turn too.
            largest = max(largest, size)
        return largest, None

    def _open_format_1(self, reading: KeyedReading, passphrase: Passphrase) -> Message | None:
        for spelling in passphrase.format_1_spellings():
            if (spelling, reading.head) not in self._old_keys:
                self._report("Trying the key")
                self._old_keys[spelling, reading.head] = envelope_1.derive(spelling, reading.head)
            if (secret := reading.open(reading, self._old_keys[spelling, reading.head])) is not None:
                return Message(reading.head, secret)
        return None
