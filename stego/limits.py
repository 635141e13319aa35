"""Sizes past which the library refuses. docs/limits.md explains each."""

from typing import NamedTuple


class Range(NamedTuple):
    least: float
    default: float
    most: float


SECRET_BYTES = 32 * 1024
LLM_SECRET_BYTES = 1_000
SHORTEST_PASSPHRASE = 8  # for a hide; a reveal takes any
PASSPHRASE_CHARACTERS = 1_024
PASTE_BYTES = 1_000_000
# Leaves a paste room for line breaks, reply marks and typographic quotes.
COVER_BYTES = 700_000
OPENING_WORDS = 30
OPENING_CHARACTERS = 300
TOPIC_CHARACTERS = 200
REPLY_CHARACTERS = 5_000
SENTENCE_CHARACTERS = 400
SHORTEST_PART = 70  # an SMS with an emoji in it
SERIAL_CHARACTERS = 100_000
CANDIDATES = 200
CORPUS_BYTES = 100_000_000
MODEL_BYTES = 2_000_000_000  # on a site, which keeps a model in its database
LOCAL_MODEL_BYTES = 40_000_000_000
# A converted model's.
TEMPERATURE = Range(0.25, 1.15, 4.0)
CUTOFF = Range(0.000001, 0.03, 0.9)
PROMPT_CHARACTERS = 4_000
