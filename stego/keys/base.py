"""What sealing and opening ask of a key."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple


class Master(NamedTuple):
    """One message's key."""

    secret: bytes  # 32 of them
    is_mine: bool | None = None  # whether its holder wrote the message, where the kind of key can tell


class Key(ABC):
    salt_bytes: ClassVar[int]  # random bytes that open each payload
    derivation_seconds: ClassVar[float]  # of a processor, roughly; a reveal tries fewer salts the more they cost

    @abstractmethod
    def derive(self, salt: bytes) -> list[Master]:
        """The keys that a message with this salt may have. New messages take the first."""

    def check_strength(self) -> None:  # noqa: B027 (most kinds are strong by construction)
        """Raise InputError if nothing new should be sealed under this key."""
