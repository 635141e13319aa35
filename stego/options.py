"""How a cover is to be written. Cheap to import, so that a web process can refuse a hide before it queues it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from stego import arguments, limits
from stego.errors import InputError, LimitError
from stego.methods import MethodInfo

OF_SOME_METHODS = ("bits", "optimal", "topic")


@dataclass(frozen=True)
class Options:
    """The keywords of `stego.hide` that shape a cover. Making one checks them, and turns blanks into None."""

    candidates: int | None = None
    bits: int | None = None
    optimal: bool = False
    opening: str | None = None
    topic: str | None = None
    reply_to: str | None = None
    part_length: int | None = None
    pool: Mapping[str, float] | None = None

    def __post_init__(self) -> None:
        arguments.optional_count(self.candidates, "candidates", limits.CANDIDATES)
        arguments.optional_count(self.part_length, "part_length", limits.COVER_BYTES, limits.SHORTEST_PART)
        for name, limit in _TEXT_LIMITS.items():
            object.__setattr__(self, name, arguments.optional_text(getattr(self, name), name, limit))
        object.__setattr__(self, "optimal", bool(self.optimal))
        if self.pool is not None and not _is_pool(self.pool):
            raise InputError("A pool maps each start string to its priority.", field="pool")

    def check_for(self, method: MethodInfo, size: int) -> None:
        """For a secret of this size. An option that the method would ignore is refused, lest anyone rely on it."""
        for name in OF_SOME_METHODS:
            if name not in method.options and all(getattr(self, name) is not blank for blank in (None, False)):
                raise InputError(f"The {method.name} method has no option '{name}'. Leave it out.", field=name)
        arguments.optional_count(self.bits, "bits", method.most_bits)
        if size > method.secret_limit:
            limit = f"{method.secret_limit:,} bytes at most, and this secret has {size:,}"
            raise LimitError(f"The {method.name} method hides {limit}. Use CLLS for it.", field="secret")

    def candidate_count(self, method: MethodInfo, payload_bytes: int) -> int:
        """Long texts all come out near the average, so by default they get fewer candidates, and none gets too many."""
        most = max(1, method.most_work // payload_bytes)
        if self.candidates and self.candidates > most:
            raise LimitError(f"For a secret this long, give at most {most} for candidates.", field="candidates")
        return self.candidates or (1 if self.optimal else max(1, min(method.candidates, most // 16)))


_TEXT_LIMITS = {
    "opening": limits.OPENING_CHARACTERS,
    "topic": limits.TOPIC_CHARACTERS,
    "reply_to": limits.REPLY_CHARACTERS,
}


def _is_pool(value: object) -> bool:
    return isinstance(value, Mapping) and all(
        isinstance(start, str) and isinstance(priority, int | float) and math.isfinite(priority)
        for start, priority in value.items()
    )
