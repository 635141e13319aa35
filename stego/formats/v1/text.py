"""Format 1's tokens: a text is these, whatever was done to its spacing and typography.

The word lists in model files are spelled this way too, so training uses it.
"""

import re
from collections.abc import Iterable

from stego.formats import typography

TERMINATORS = ".!?"
PAUSES = ",;:"
JOINERS = "'-"  # within a word

# Anything else separates tokens like a space: no cover holds it, and chat, mail and Markdown add plenty.
TOKEN = re.compile(r"""[^\W_]+|(?<!-)-|[.!?,;:'"()]""")
WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")


def tidy(text: str) -> str:
    """Plain characters for typographic ones, and none that cannot be seen."""
    return text if typography.is_plain(text) else typography.normalised(typography.visible(text))


def tokens(text: str) -> list[str]:
    """Runs of letters and digits, and single punctuation marks. A run of hyphens is one. Letter case is kept."""
    return TOKEN.findall(tidy(text))


def fold(text: str) -> str:
    """One spelling for every letter case."""
    return text.casefold()


def spell(pieces: Iterable[str]) -> str:
    """Tokens or whole words as text with the one spacing that covers have."""
    out: list[str] = []
    glued, quoted = True, False
    for piece in pieces:
        closes = piece in ".!?,;:)'-" or (piece == '"' and quoted)
        out.append(piece if glued or closes else " " + piece)
        quoted ^= piece == '"'
        glued = piece in "('-" or (piece == '"' and quoted)
    return "".join(out)


def words(pieces: Iterable[str]) -> list[str]:
    """Tokens with "it", "'", "s" and "well", "-", "known" joined into words. Other marks stay on their own."""
    out: list[list[str]] = []
    for piece in pieces:
        if piece[0].isalnum() and len(out) >= 2 and out[-1][0] in JOINERS and out[-2][0][0].isalnum():
            joiner = out.pop()
            out[-1] += [*joiner, piece]
        else:
            out.append([piece])
    return ["".join(parts) for parts in out]


def canonical(text: str) -> str:
    """The text as CLLS and STBS see it."""
    return fold(spell(tokens(text)))
