"""The slow step from a passphrase to a key. Both formats pay the same price for a guess."""

from argon2.low_level import Type, hash_secret_raw

PASSES = 3
MEMORY_KIB = 64 * 1024
LANES = 4


def stretch(passphrase: str, salt: bytes, length: int) -> bytes:
    typed = passphrase.encode("utf-8", "surrogatepass")
    return hash_secret_raw(typed, salt, PASSES, MEMORY_KIB, LANES, hash_len=length, type=Type.ID)
