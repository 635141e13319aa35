"""A cover's first words and its topic, as the model sees them."""

import re
from collections.abc import Sequence

from stego import limits
from stego.errors import InputError, LimitError
from stego.text.canonical import fold, spell, tidy, tokens, words

_UNSAFE = re.compile(r"""[^\w .!?,;:'"()-]|_""")


def as_read(pieces: Sequence[str]) -> bytes:
    """Canonical tokens as the model reads them."""
    return b" " + spell(pieces).encode()


def as_shown(opening: str) -> str:
    """With the writer's own spacing, as in "9:30", which reading ignores."""
    return " ".join(tidy(opening).split())


def check(opening: str) -> None:
    text = as_shown(opening)
    if unsafe := _UNSAFE.search(text):
        raise _refusal(f"holds {unsafe[0]!r}, which mail or chat may drop. Use letters, digits and plain punctuation")
    if not text[:1].isalnum() or text[-1] in "'-":
        raise _refusal("must begin with a word, and cannot end in a hyphen or an apostrophe")
    if text.count('"') % 2 or text.count("(") != text.count(")") or text.rfind("(") > text.rfind(")"):
        raise _refusal("leaves a quotation or a bracket open. Close it")
    if as_read(tokens(text)).count(b" ") > limits.OPENING_WORDS:
        raise LimitError(f"The opening is over {limits.OPENING_WORDS} words. Shorten it.", field="opening")


def subject(topic: str) -> bytes:
    """The topic's words alone, so that the receiver may type it in any case, spacing and punctuation."""
    found = [word for word in words(tokens(topic)) if word[0].isalnum()]
    if not found:
        raise InputError("The topic has no words. Describe the text in a few, or leave it out.", field="topic")
    return fold(" " + " ".join(found)).encode()


def _refusal(reason: str) -> InputError:
    return InputError(f"The opening {reason}.", field="opening")
