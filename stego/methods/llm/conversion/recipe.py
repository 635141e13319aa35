"""What turns a pretrained model into a writer of covers. All of it goes into the model file, and so into its id.

Only the models that had format 1 hold prompts, starts and sampling settings. Format 2 defines its own.
"""

from itertools import product
from typing import Any

import numpy as np

from stego.methods.llm.tokeniser import Tokeniser
from stego.methods.llm.transformer import STEPS
from stego.store.file import from_lines
from stego.store.pretrained import Source

NAT = int(STEPS)
DOCUMENT, END_OF_TURN = 0, 2  # SmolLM2's special tokens
WORD_COUNTS = (3, 10, 30)

# Covers continue a blog post: asked in a chat, the model writes like an assistant. The preface sets a voice and gives
# no details, because those would turn up in every cover.
PREFACE = (
    "Posted in Everyday Life\n\nIt was a pretty ordinary week, but one thing is worth writing down before I forget"
)
PROMPTS: dict[str, list[int | str]] = {
    "cover": [DOCUMENT, f"{PREFACE}. It's not much of a story, I know.\n\nHere's what happened."],
    "before_topic": [DOCUMENT, f"{PREFACE}:"],
    "after_topic": [".\n\nHere's how it went."],
    "secret": [
        DOCUMENT,
        "Private messages:\n\nRunning late, see you at 6.",
        END_OF_TURN,
        "\nDon't tell anyone yet, but I think we have a deal.",
        END_OF_TURN,
        "\n",
    ],
}

# The second word never follows the first. They begin an assistant's patter, or a quotation, whose marks are barred.
UNWANTED_PAIRS = (
    "feel Feel | free",
    "any further | questions concerns",
    "help assist | you",
    "this that | helps",
    "can | help assist",
    "here | to",
    "language | model",
    "as | follows",
    "the | following",
    "said says say saying asked replied thought yelled shouted whispered | ,",
)

# Three words that settle a subject.
STARTS = (
    "My | sister brother mom dad aunt uncle cousin neighbor friend boss roommate grandmother | called came decided has",
    "My | laptop phone bike car watch printer camera | broke stopped started finally",
    "Our | dog cat puppy landlord teacher daughter son plumber | got found finally has",
    "Our | old new | neighbors dishwasher oven couch apartment office fence table truck",
    "The | local old new | library bakery theater museum diner pool gym bookstore school park cafe church",
    "The | train bus ferry flight drive road | to from home",
    "The | power heat internet elevator | went was",
    "I | finally recently | painted cleaned fixed sold bought joined started finished planted baked visited learned",
    "We | went | camping fishing hiking swimming bowling skating shopping sailing skiing",
    "We | drove walked flew biked | to down out",
    "Last | Monday Tuesday Thursday Friday Saturday Sunday weekend night | I we my",
    "After | work dinner lunch school church practice | I we",
)


def settings(name: str, source: Source) -> dict[str, Any]:
    credit = f"{source.repository} by Hugging Face, under the Apache License 2.0, converted to integers"
    common = {
        "method": "llm",
        "name": name,
        "about": {"corpus": "SmolLM2's training data", "credit": credit, "held_out_bits": None, "detection": None},
    }
    if source.format > 1:
        return common | {"format": source.format, "characters_per_byte": 16.0}
    return common | {
        "format": 1,
        "characters_per_byte": 13.0,
        "margin": 9 * NAT // 2,
        "coolness": source.coolness,
        "staleness": 3 * NAT // 4,
        "secret_end": END_OF_TURN,
    }


def tensors(tokeniser: Tokeniser, source: Source) -> dict[str, np.ndarray]:
    def encoded(parts: list[int | str]) -> np.ndarray:
        runs = [[part] if isinstance(part, int) else tokeniser.encode(part.encode()) for part in parts]
        return np.concatenate(runs).astype(np.int32)

    if source.format > 1:
        return {"starts": from_lines([]), "unwanted_pairs": unwanted_pairs(tokeniser)}
    return {f"prompt.{name}": encoded(parts) for name, parts in PROMPTS.items()} | {
        "starts": from_lines(map(" ".join, _choices(STARTS))),
        "unwanted_pairs": unwanted_pairs(tokeniser),
        "word_counts": np.array(WORD_COUNTS, np.uint8),
    }


def unwanted_pairs(tokeniser: Tokeniser) -> np.ndarray:
    def token(word: str) -> int:
        return tokeniser.encode((" " * word.isalpha() + word).encode())[-1]

    return np.array([list(map(token, pair)) for pair in _choices(UNWANTED_PAIRS)], np.int32)


def _choices(rows: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Every choice of one word from each part of a row."""
    return [words for row in rows for words in product(*(part.split() for part in row.split("|")))]
