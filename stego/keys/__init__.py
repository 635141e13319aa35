"""What a sender and a receiver share. Each kind of key is a `Key`, and nothing else knows how it works."""

from stego.keys.base import Key
from stego.keys.contact import Contact, Identity
from stego.keys.passphrase import Passphrase

__all__ = ["Contact", "Identity", "Key", "Passphrase", "as_key"]


def as_key(given: object) -> Key:
    """A str is a passphrase."""
    return given if isinstance(given, Key) else Passphrase(given)
