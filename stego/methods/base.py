"""What writing and finding ask of a method: to write one sentence from a stream of bits, and to read one back."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from stego import limits
from stego.backends import devices
from stego.errors import InputError, LimitError
from stego.formats import coder
from stego.formats.v2 import text
from stego.formats.v2.bits import STREAM_BYTES
from stego.methods import METHODS, MethodInfo
from stego.methods.decency import is_indecent
from stego.randomness import rng
from stego.store.file import ModelFile, invalid

Context = Any  # what a model remembers of the sentences so far; it is never changed, so covers can branch

MISFIT_BITS = 20.0  # what a symbol is taken to cost that its table does not allow
SAMPLE_SENTENCES = 3
SAMPLE_TRIES = 40


class Coding(NamedTuple):
    """How bits choose among symbols."""

    bits: int = 0  # for each symbol, as in the papers; 0 is arithmetic coding
    optimal: bool = False  # STBS as published: any branch may be taken, and its place is its bits


class Lane(NamedTuple):
    """One sentence to write."""

    context: Context
    stream: bytes
    start: str = ""  # the spelling of its first words, if those are given


@dataclass(frozen=True)
class Written:
    spelling: str  # of what the model added to the start, as `Model.display` takes it
    shares: np.ndarray  # [symbols, 3], the stop's last
    context: Context
    demerit: float = 0.0  # in bits: how much worse it reads than the model's usual sentence


@dataclass(frozen=True)
class Scored:
    """A sentence that has been read."""

    shares: dict[Coding, np.ndarray]  # under each coding that could have written it
    human_bits: float  # its cost if a person wrote it, to weigh against the shares
    context: Context

    @classmethod
    def of(cls, shares: dict[Coding, np.ndarray], human_bits: float, context: Context) -> "Scored":
        """From every symbol's share. The stop alone may misfit, since it is easily lost or changed."""
        fitting = {coding: coder.fitting(every) for coding, every in shares.items()}
        whole = {coding: part for coding, part in fitting.items() if len(part) >= len(shares[coding]) - 1}
        return cls(whole, human_bits, context)

    def evidence(self, coding: Coding) -> float:
        """In bits, that the model wrote it under this coding rather than a person."""
        # In optimal mode the shares are only labels, and say nothing of how likely the sentence is.
        return self.human_bits - coder.information(self.shares[Coding() if coding.optimal else coding])


class Engine(ABC):
    """A model at work for one job, on one device."""

    fresh: Context  # at the start of a cover

    @abstractmethod
    def write(self, lanes: Sequence[Lane], coding: Coding) -> list[Written | None]:
        """None for a lane whose sentence did not end in time."""

    @abstractmethod
    def read(self, context: Context, spelling: str, codings: Sequence[Coding]) -> Scored:
        """Any sentence can be read as context, whether or not the model could have written it."""

    def gains(self, context: Context, spelling: str, others: Sequence[str]) -> tuple[list[float], int]:
        """About how many bits each of these near spellings saves, and the characters that had to be read to tell.

        It is minus infinity for one that the model would not write. This only ranks mends, so it may be rough.
        """

        def cost(sentence: str) -> float:
            shares = self.read(context, sentence, [Coding()]).shares.get(Coding())
            return math.inf if shares is None else coder.information(shares)

        own = min(cost(spelling), MISFIT_BITS * len(spelling))
        return [own - cost(other) for other in others], sum(map(len, others))

    def is_fresh(self, context: Context) -> bool:
        """Whether the model remembers nothing of the sentences that led to this context."""
        return context is self.fresh or self.ends_message(context)

    def ends_message(self, context: Context) -> bool:
        """Whether the sentence that led to this context was the last of its message."""
        return False

    def answer(self, start: str, reply_to: str | None, topic: str | None) -> str | None:
        """The rest of a first sentence that has these in view. None if the model cannot understand them."""
        return None

    def likeliest_sentences(self, start: str) -> Iterator[str]:
        """For optimal mode: the best way to finish a start or, without one, the best sentence from each first word."""
        raise NotImplementedError


class Model(ABC):
    """A validated model file. Threads may share one."""

    method: ClassVar[str]
    variant_bits: ClassVar[int]  # part of format 2
    reads_case: ClassVar[bool] = False  # whether capitals carry bits
    search_characters: int  # that a reveal may read in vain, in about a second

    def __init__(self, file: ModelFile) -> None:
        """Subclasses check every part that they use, and raise ModelError."""
        self.file = file
        self.id = file.id
        self.size = file.size
        self.name: str = file.setting("name", str)
        self.characters_per_byte: float = file.setting("characters_per_byte", float, 0.1, 10_000)
        self.about: dict[str, Any] = file.setting("about", dict)
        self.starts = tuple(file.lines("starts"))
        self.is_english = file.settings.get("english") is not False
        if not self.name.isprintable():
            raise invalid("name")

    def __repr__(self) -> str:
        return f"<{self.method} model {self.name!r} {self.id}>"

    @property
    def info(self) -> MethodInfo:
        return METHODS[self.method]

    @property
    def rate(self) -> float:
        """The bits that a character of its covers usually carries."""
        return 8 / self.characters_per_byte

    @abstractmethod
    def engine(self, device: str) -> Engine: ...

    @abstractmethod
    def knows(self, folded_word: str) -> bool: ...

    def may_write(self, spelling: str) -> bool:
        """A quick test that no sentence of the model's fails."""
        return all(map(self.knows, text.folded_words(spelling)))

    def display(self, spelling: str, continues: bool = False) -> str:
        """A sentence that the model wrote, or the rest of one, with its capitals."""
        return spelling

    def check_start(self, start: str) -> None:
        """Raise InputError, saying why, unless a cover can begin with this start string or opening."""
        words = len(start.split())
        if words > limits.OPENING_WORDS or len(start) > limits.OPENING_CHARACTERS:
            bound = f"{limits.OPENING_WORDS} words and {limits.OPENING_CHARACTERS} characters"
            raise LimitError(f"Use at most {bound}.", field="opening")
        if not any(text.sentences(start)):
            raise InputError("An opening needs a word.", field="opening")

    def sample(self) -> str:
        """A few sentences that hide nothing."""
        engine = self.engine(devices.CPU)
        context, shown = engine.fresh, []
        for _ in range(SAMPLE_TRIES):
            [written] = engine.write([Lane(context, rng.randbytes(STREAM_BYTES))], Coding())
            if written and not is_indecent(written.spelling, self.is_english):
                context = written.context
                shown.append(self.display(written.spelling))
            if len(shown) == SAMPLE_SENTENCES:
                break
        if not shown:
            raise invalid("sentences, which never end")
        return " ".join(shown)


def unfinished(start: str) -> str:
    """The spelling of an opening's last words, if they are not yet a whole sentence."""
    *_, last = text.sentences(start)
    return "" if last.has_stop else last.spelling[:-1]
