"""salt (8) | masked header (1-3) | ciphertext | tag (8). Without the passphrase every byte looks random."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESCCM

from stego.formats import argon2id, coder, packing
from stego.formats.packing import Kind
from stego.formats.v1.text import tidy

SALT_BYTES = 8
TAG_BYTES = 8
SMALLEST = SALT_BYTES + 1 + TAG_BYTES
NONCE = bytes(12)  # a key seals one message only
SAFE_BITS = 64  # read this far past a byte, and no carry will reach it


@dataclass(frozen=True)
class MessageKeys:
    cipher: bytes = field(repr=False)
    header_mask: bytes = field(repr=False)
    diagram: bytes = field(repr=False)  # for STBS


def derive(passphrase: str, salt: bytes) -> MessageKeys:
    raw = argon2id.stretch(tidy(passphrase).strip(), salt, 67)
    return MessageKeys(cipher=raw[:32], header_mask=raw[32:35], diagram=raw[35:])


def unseal(keys: MessageKeys, read: Callable[[int], bytes], binding: bytes) -> tuple[Kind, bytes] | None:
    """`read(n)` gives up to n bytes of what follows the salt. None means a wrong key or a changed payload."""
    start = coder.xor(read(packing.LONGEST_HEADER), keys.header_mask)
    header = packing.parse_header(start)
    if header is None or header[1] is Kind.TEXT_LISTED:  # which only format 2 has
        return None
    size, kind, length = header
    sealed = read(size + length + TAG_BYTES)[size:]
    try:
        return kind, AESCCM(keys.cipher, TAG_BYTES).decrypt(NONCE, sealed, binding + start[:size])
    except InvalidTag:
        return None


class Payload:
    """The bytes that a text holds, from batches of shares that are computed only when they are needed.

    Reading ends at the first symbol that its table does not allow.
    """

    def __init__(self, batches: Iterable[np.ndarray], most: float = np.inf) -> None:
        """`most` is the size of the largest envelope. A wrong key asks for any amount."""
        self._batches, self._most = iter(batches), most
        self._shares = np.empty((0, 3), np.int64)
        self._bits = 0.0
        self._asked = 0

    def read(self, count: int) -> bytes:
        """The first `count` bytes, or as many as the text holds."""
        self._asked, parts = count, [self._shares]
        while self._bits < 8 * count + SAFE_BITS and (batch := next(self._batches, None)) is not None:
            parts.append(coder.fitting(batch))
            self._bits += coder.information(parts[-1])
            if len(parts[-1]) < len(batch):
                self._batches = iter(())
        self._shares = np.concatenate(parts)
        digits, span = coder.encode(self._shares)
        settled = (8 * len(digits) - (span - 1).bit_length()) // 8
        return digits[: min(count, settled)].tobytes()

    def after_salt(self, count: int) -> bytes:
        return self.read(SALT_BYTES + count)[SALT_BYTES:] if count <= self._most else b""

    def symbols_used(self) -> int:
        """How many symbols it took to give the bytes that were last asked for."""
        low, high, whole = self._shares.T
        return int(np.log2(whole / (high - low)).cumsum().searchsorted(8 * self._asked))
