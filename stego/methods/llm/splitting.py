"""Pre-tokenisation: cutting a text into the runs that byte-pair encoding then merges, each by itself.

No version of a library or of Unicode may move a token. So letters and digits are those of Unicode 3.2, whose tables
Python keeps for ever. Runs are cut at 64, since merging takes quadratic time.
"""

import re
from collections.abc import Iterator
from unicodedata import ucd_3_2_0

# The named models': GPT-2's pattern with digits on their own, taking every byte beyond ASCII for a letter.
_BYTE_RUN = re.compile(
    rb"'(?:s|t|re|ve|m|ll|d)| ?[A-Za-z\x80-\xff]{1,64}|[0-9]| ?[^\sA-Za-z0-9\x80-\xff]{1,64}|\s{1,64}(?![^\s0-9])|\s"
)

# The other patterns see an ASCII stand-in for each character beyond ASCII, by its category.
_STAND_INS = {"L": "x", "N": "0", "Z": "\t", "M": "\x80"}
_ENDING = "'(?:s|t|re|ve|m|ll|d)"
_SIGN = r"[^\sA-Za-z0-9]"
# Unlike the published patterns, this parts a vowel sign from the comma or stop after it, which must be a token.
_SIGNS = rf"{_SIGN}(?:(?!(?<=\x80)[,.!?]){_SIGN}){{0,63}}"


def _gpt2(digits: str, not_next: str) -> str:
    return rf"{_ENDING}| ?[A-Za-z]{{1,64}}|{digits}| ?{_SIGNS}|\s{{1,64}}(?!{not_next})|\s"


def _gpt4(digits: str) -> str:
    words = rf"(?i:{_ENDING})|[^\r\nA-Za-z0-9]?[A-Za-z]{{1,64}}"
    return rf"{words}|{digits}| ?{_SIGNS}[\r\n]{{0,64}}|\s{{0,64}}[\r\n]{{1,64}}|\s{{1,64}}(?!\S)|\s"


SENTENCEPIECE = "sentencepiece"
PATTERNS = {
    "gpt2": _gpt2(" ?[0-9]{1,64}", r"\S"),
    "smollm": _gpt2("[0-9]", r"[^\s0-9]"),
    "llama3": _gpt4("[0-9]{1,3}"),
    "qwen2": _gpt4("[0-9]"),
    SENTENCEPIECE: " {0,64}[^ ]{1,64}| {1,64}",
}
_COMPILED = {name: re.compile(pattern, re.ASCII) for name, pattern in PATTERNS.items()}


def runs(data: bytes, pattern: str | None) -> Iterator[bytes]:
    """`pattern` is one of PATTERNS, or None for the named models'."""
    if pattern is None:
        return (run[0] for run in _BYTE_RUN.finditer(data))
    text = data.decode(errors="surrogateescape")
    others = (sign for sign in set(text) if not sign.isascii())
    plain = text.translate({ord(sign): _STAND_INS.get(ucd_3_2_0.category(sign)[0], "*") for sign in others})
    return (
        text[run.start() : run.end()].encode(errors="surrogateescape") for run in _COMPILED[pattern].finditer(plain)
    )
