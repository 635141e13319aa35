"""What the pipeline asks of a method."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, ClassVar

from stego import limits
from stego.compression import Compressor
from stego.envelope import SALT_BYTES, Keys
from stego.errors import LimitError
from stego.formats.coder import Reader
from stego.progress import Reporter
from stego.results import Candidate
from stego.store.file import ModelFile, invalid
from stego.text.damage import Finding
from stego.text.paste import Paste


@dataclass(frozen=True)
class Options:
    """The caller's keywords, already checked against the limits and against `Model.keywords`."""

    candidates: int | None = None
    bits: int | None = None
    opening: str | None = None
    optimal: bool = False
    topic: str | None = None
    pool: Mapping[str, float] | None = None
    serial: str | None = None
    device: str = "cpu"

    def on(self, device: str) -> "Options":
        return replace(self, device=device)


def too_long() -> LimitError:
    """For a method to raise as soon as it sees that a cover or serial will pass its limit."""
    advice = "Shorten the secret, or go back to the default options."
    return LimitError(f"The cover or its serial would be too long for a reveal to accept. {advice}", field="secret")


@dataclass(frozen=True)
class Draft:
    """A cover that has yet to be checked."""

    text: str
    candidates: tuple[Candidate, ...]
    winner: int
    start: str | None = None
    serial: str | None = None


@dataclass(frozen=True)
class Guess:
    """One way to read a paste. Each new salt costs a key derivation."""

    salt: bytes
    read: Callable[[Keys, int], bytes]  # up to so many bytes of what follows the salt

    @classmethod
    def from_reader(cls, head: bytes, reader: Reader) -> "Guess":
        """For a text that carries its own salt. `head` is the start of its payload."""
        return cls(head[:SALT_BYTES], lambda _keys, count: reader.read(SALT_BYTES + count)[SALT_BYTES:])


class Likeness(Enum):
    NONE = auto()  # try the other models first
    SOME = auto()
    STRONG = auto()  # if this fails, the others need only a glance


class Model(ABC):
    """A model file, ready to write and read covers by its method. Threads may share one."""

    method: ClassVar[str]
    keywords: ClassVar[frozenset[str]]  # the fields of Options that a hide may set, `device` aside
    most_bits: ClassVar[int] = 3
    secret_limit: ClassVar[int] = limits.SECRET_BYTES

    def __init__(self, file: ModelFile) -> None:
        """Subclasses check every part that they use, and raise ModelError."""
        self.file = file
        self.id = file.id
        self.size = file.size
        self.name: str = file.setting("name", str)
        self.characters_per_byte: float = file.setting("characters_per_byte", float, 0.1, 10_000)
        self.about: dict[str, Any] = file.setting("about", dict)
        self.starts = tuple(file.lines("starts"))
        if not self.name.isprintable():
            raise invalid("name")

    def __repr__(self) -> str:
        return f"<{self.method} model {self.name!r} {self.id}>"

    @property
    @abstractmethod
    def compressor(self) -> Compressor: ...

    @abstractmethod
    def check_start(self, text: str) -> None:
        """Raise InputError, saying why, unless a cover can begin with this start string or opening."""

    @abstractmethod
    def sample(self) -> str:
        """A few sentences that hide nothing."""

    @abstractmethod
    def write(self, keys: Keys, sealed: bytes, options: Options, report: Reporter) -> Draft:
        """Hide `keys.salt` and `sealed`."""

    def likeness(self, paste: Paste) -> Likeness:
        """A cheap first look, which only decides the order and the effort of a reveal."""
        return Likeness.SOME

    @abstractmethod
    def guesses(self, paste: Paste, options: Options, report: Reporter) -> Iterator[Guess]:
        """Readings that are possible at all, the likeliest first. The caller stops after a few."""

    @abstractmethod
    def diagnose(self, paste: Paste, options: Options) -> Finding | None:
        """After every guess has failed: what can be said of the paste. None if it is nothing like a cover."""
