"""What hiding and revealing return."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any

from stego.errors import InputError, RevealError
from stego.options import Options


@dataclass(frozen=True)
class Candidate:
    characters: int
    perplexity: float  # per word, under the model that wrote it
    shortlisted: bool = True  # False: too wasteful or too unlike the corpus to compete


@dataclass(frozen=True)
class Draft:
    """What rewriting needs. The payload is encrypted, and says no more than the cover does."""

    payload: str  # in hexadecimal
    secret_bits: int
    options: Options


@dataclass(frozen=True)
class Hidden:
    text: str
    serial: str | None
    method: str
    model: str  # the model's id
    start: str | None  # the pool's string that opens the text, so that its use can be counted
    embedding_rate: float  # the secret's bits over seven for each character of the text
    perplexity: float
    seconds: float
    candidates: tuple[Candidate, ...] = field(repr=False)
    winner: int  # index into `candidates`
    sentences: tuple[str, ...] = field(repr=False)
    parts: tuple[str, ...] = field(repr=False)  # the messages to send, in order
    draft: Draft = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        """Plain values for JSON."""
        return dataclasses.asdict(self)

    @classmethod
    def from_dict(cls, values: Any) -> "Hidden":
        """The reverse of `as_dict`, so that a cover can be rewritten in another process."""
        try:
            draft = Draft(**values["draft"] | {"options": Options(**values["draft"]["options"])})
            bytes.fromhex(draft.payload)
            lists = {name: tuple(map(str, values[name])) for name in ("sentences", "parts")}
            candidates = tuple(Candidate(**candidate) for candidate in values["candidates"])
            return cls(**values | lists | {"candidates": candidates, "draft": draft})
        except (KeyError, TypeError, ValueError):
            raise InputError(
                "This is not the whole result of a hide. Use its JSON as it was.", field="hidden"
            ) from None


@dataclass(frozen=True)
class Revealed:
    secret: str | bytes = field(repr=False)
    method: str
    model: str
    seconds: float  # until it was found
    cover: str = field(default="", repr=False)  # the text that held it
    quoted: bool = False  # that text stood under reply marks
    is_mine: bool | None = None  # with a contact: whether you wrote it, or they did
    # The slips that had to be undone: words as they were received, and as they were read.
    mended: tuple[tuple[str, str], ...] = field(default=(), repr=False)


class Secrets(list[Revealed]):
    """All that a paste gave, in its order."""

    # If the rest of the paste still looks like a cover: why that one did not open.
    unopened: RevealError | None = None
