"""What keyboards, word processors and chat apps do to characters. Both formats undo it alike."""

import re
import unicodedata

_LOOKALIKES = {
    "'": "‘’‚‛′ʼʹ´‹›",
    '"': "“”„‟″«»〝〞",
    "-": "‐‑‒–—―−⁃﹘",
}
_PLAIN = {ord(fancy): plain for plain, fancies in _LOOKALIKES.items() for fancy in fancies}
# Soft hyphens, joiners, direction marks, variation selectors, byte order marks and tag characters.
_INVISIBLE = re.compile(
    "[\x00\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]+"
)
# NFKC sorts each run of accents in quadratic time while it holds the GIL, so it gets bounded pieces.
# They end at white space wherever there is any, and a passphrase always fits into one.
_PIECE = re.compile(r".{1,1024}(?:\s|\Z)|.{1,1024}", re.DOTALL)


def is_plain(text: str) -> bool:
    """Whether there is nothing to undo."""
    return text.isascii() and "\0" not in text


def visible(text: str) -> str:
    """Without the characters that cannot be seen."""
    return _INVISIBLE.sub("", text)


def normalised(text: str) -> str:
    """NFKC, with plain quotes and hyphens for typographic ones."""
    pieces = _PIECE.findall(text.translate(_PLAIN))
    return "".join(unicodedata.normalize("NFKC", piece) for piece in pieces).translate(_PLAIN)
