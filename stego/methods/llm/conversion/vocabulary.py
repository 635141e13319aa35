"""The named models' tokeniser as tensors, and the part that each token may play in an English cover."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from stego.methods.llm.prose import TokenKind
from stego.methods.llm.tokeniser import Tokeniser, as_tensors
from stego.store.file import ModelFile

# Words of a chat assistant or of a form letter, and abbreviations, whose dot would pass for the end of a sentence.
UNWANTED = (
    "assistant chatbot Assistant Certainly Sure Here Subject Dear Regards Best Warm Answer Question Example Write Note "
    "Mr Mrs Ms Dr St Jr Sr Prof Inc Ltd Mt etc vs http https www"
)
_KINDS = {
    TokenKind.SMALL: rb" (?:a|[a-z]{2,})",
    TokenKind.CAPITAL: rb" (?:I|A|TV|OK|[A-Z][a-z]+)",
    TokenKind.TAIL: rb"[a-z]+",
    TokenKind.CONTRACTION: rb"'(?:s|t|re|ve|m|ll|d)",
    TokenKind.COMMA: rb",",
    TokenKind.STOP: rb"[.!?]",
}


def converted(path: Path) -> dict[str, np.ndarray]:
    model = json.loads(path.read_bytes())["model"]
    ids: dict[str, int] = model["vocab"]
    byte_of = spelling()
    pieces = [bytes(byte_of[letter] for letter in name) for name in sorted(ids, key=ids.__getitem__)]
    return tensors(pieces, [(ids[left], ids[right]) for left, right in merge_pairs(model)])


def merge_pairs(model: dict[str, Any]) -> list[list[str]]:
    return [merge.split(" ") if isinstance(merge, str) else merge for merge in model["merges"]]


def tensors(pieces: list[bytes], merges: list[tuple[int, int]]) -> dict[str, np.ndarray]:
    """The merges make the last tokens of the vocabulary, in order."""
    made = as_tensors(pieces, merges)
    return made | {"kinds": english_kinds(Tokeniser(ModelFile({}, made), len(pieces)))}


def english_kinds(tokeniser: Tokeniser) -> np.ndarray:
    pieces, encode = tokeniser.pieces, tokeniser.encode
    unwanted = {f" {word}".encode() for word in UNWANTED.split()}
    kinds = np.zeros(len(pieces), np.uint8)
    for kind, pattern in _KINDS.items():
        matches = re.compile(pattern).fullmatch
        kinds[
            [t for t, piece in enumerate(pieces) if matches(piece) and piece not in unwanted and encode(piece) == [t]]
        ] = kind
    return kinds


def spelling() -> dict[str, int]:
    """tokenizer.json writes a byte that has no visible character as one from U+0100 on."""
    visible = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
    hidden = [byte for byte in range(256) if byte not in visible]
    return {chr(byte): byte for byte in visible} | {chr(0x100 + n): byte for n, byte in enumerate(hidden)}
