"""What hiding and revealing return."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Candidate:
    characters: int
    perplexity: float  # per word, under the model that wrote it
    shortlisted: bool = True  # False: too long or too unlike the corpus to compete; it may not have finished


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


@dataclass(frozen=True)
class Revealed:
    secret: str | bytes = field(repr=False)
    method: str
    model: str
    seconds: float
