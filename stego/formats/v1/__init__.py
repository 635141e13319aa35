"""Format 1, which is read for ever and no longer written. docs/format-1.md describes it."""

from collections.abc import Callable

OPENING_WORDS = 30  # the most that may stand before the payload
STBS_COMPRESSOR = "gutenberg"  # STBS has none of its own. The name is pinned to its id

Tokens = Callable[[int], list[str]]  # the first so many of a text, or all that it has
