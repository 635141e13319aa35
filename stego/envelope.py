"""salt (8) | masked header (1-3) | ciphertext | tag (8). Without the passphrase every byte looks random."""

from collections.abc import Callable
from dataclasses import dataclass, field

from argon2.low_level import Type, hash_secret_raw
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESCCM

from stego import limits
from stego.compression import Kind
from stego.text.canonical import tidy

SALT_BYTES = 8
TAG_BYTES = 8
SMALLEST = SALT_BYTES + 1 + TAG_BYTES
PASSES, MEMORY_KIB, LANES = 3, 64 * 1024, 4  # of Argon2id
NONCE = bytes(12)  # a key seals one message only


@dataclass(frozen=True)
class Keys:
    """One message's keys."""

    salt: bytes
    cipher: bytes = field(repr=False)
    header_mask: bytes = field(repr=False)
    method: bytes = field(repr=False)  # 32 bytes for a method's own use


def derive(passphrase: str, salt: bytes) -> Keys:
    # A passphrase travels too: phones curl its quotes, and a space or line break is copied along with it.
    typed = tidy(passphrase).strip().encode("utf-8", "surrogatepass")
    raw = hash_secret_raw(typed, salt, PASSES, MEMORY_KIB, LANES, hash_len=67, type=Type.ID)
    return Keys(salt, cipher=raw[:32], header_mask=raw[32:35], method=raw[35:])


def seal(keys: Keys, kind: Kind, body: bytes, binding: bytes) -> bytes:
    """All that follows the salt. `binding` names the model and the compressor."""
    header = _header(kind, len(body))
    return _mask(header, keys) + AESCCM(keys.cipher, TAG_BYTES).encrypt(NONCE, body, binding + header)


def unseal(keys: Keys, read: Callable[[int], bytes], binding: bytes) -> tuple[Kind, bytes] | None:
    """`read(n)` gives up to n bytes of what follows the salt. None: a wrong key or a changed payload."""
    start = _mask(read(3), keys).ljust(3, b"\0")
    if start[0] < 0x80:
        size, kind, length = 1, int(Kind.TEXT_MODELLED), start[0]
    else:
        size = 2 if start[0] < 0xC0 else 3
        kind, length = start[0] >> 3 & 7, int.from_bytes(start[:size]) % (1 << (8 * size - 5))
    if kind > max(Kind) or length > limits.SECRET_BYTES:
        return None
    sealed = read(size + length + TAG_BYTES)[size:]
    try:
        return Kind(kind), AESCCM(keys.cipher, TAG_BYTES).decrypt(NONCE, sealed, binding + start[:size])
    except InvalidTag:
        return None


def _header(kind: Kind, length: int) -> bytes:
    """One byte for an everyday message, because each costs several characters of cover."""
    if kind is Kind.TEXT_MODELLED and length < 1 << 7:
        return bytes([length])
    if length < 1 << 11:
        return (0b10 << 14 | kind << 11 | length).to_bytes(2)
    return (0b11 << 22 | kind << 19 | length).to_bytes(3)


def _mask(header: bytes, keys: Keys) -> bytes:
    return bytes(byte ^ mask for byte, mask in zip(header, keys.header_mask, strict=False))
