"""The random keys in tokens and invitations. Only their digests are stored."""

import hashlib
import secrets


def generate() -> str:
    return secrets.token_urlsafe(32)


def digest(key: str) -> str:
    # 256 random bits cannot be guessed, so they need no slow hash.
    return hashlib.sha256(key.encode()).hexdigest()
