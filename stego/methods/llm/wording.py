"""A cover and its topic, as the model sees them."""

from collections.abc import Sequence

from stego.errors import InputError
from stego.text.canonical import fold, spell, tokens, words


def as_read(pieces: Sequence[str]) -> bytes:
    """Canonical tokens as the model reads them."""
    return b" " + spell(pieces).encode()


def subject(topic: str) -> bytes:
    """The topic's words alone, so that the receiver may type it in any case, spacing and punctuation."""
    found = [word for word in words(tokens(topic)) if word[0].isalnum()]
    if not found:
        raise InputError("The topic has no words. Describe the text in a few, or leave it out.", field="topic")
    return fold(" " + " ".join(found)).encode()
