"""Start strings and openings: the first words of a cover, which carry nothing."""

import re

from stego import limits
from stego.errors import InputError, LimitError
from stego.models.grammar import NONE, Alphabet
from stego.text.canonical import TOKEN, canonical, fold, tidy, tokens


def as_typed(text: str) -> str:
    return " ".join(tidy(text).split())


def prefix(text: str, alphabet: Alphabet, most_words: int) -> str:
    """What the model reads of a start string. Raises InputError if a cover cannot begin with it."""
    typed, plain = as_typed(text), canonical(text)
    spelled = fold(typed)
    strangers = sorted({spelled[at] for at in (alphabet.encode(spelled) == NONE).nonzero()[0]})
    if strangers:
        listed = ", ".join(map(repr, strangers[:5]))
        raise InputError(f"The model cannot spell {listed}. Use letters and simple punctuation.", field="opening")
    if not typed[:1].isalpha():
        raise InputError("Begin with a word, not with a punctuation mark.", field="opening")
    if re.search(r"""(?:['-]| ")$""", plain):
        raise InputError("End with a whole word, or with a mark that a space can follow.", field="opening")
    if plain.count(" ") >= most_words or len(typed) > limits.OPENING_CHARACTERS:
        raise LimitError(f"Use at most {most_words} words and {limits.OPENING_CHARACTERS} characters.", field="opening")
    return plain + " "


def with_start(start: str, cover: str) -> str:
    """The cover, with its first words in the case and spacing that they were typed in."""
    typed = as_typed(start)
    last = next(token for number, token in enumerate(TOKEN.finditer(cover), 1) if number == len(tokens(typed)))
    # A start typed all in small letters takes the model's capitals.
    return cover if typed.islower() else typed + cover[last.end() :]
