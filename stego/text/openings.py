"""Start strings and openings: the first words of a cover, which carry nothing. What every method asks of them."""

import re

from stego import limits
from stego.errors import InputError, LimitError
from stego.text.canonical import TOKEN, spell, tidy, tokens, words

_STRANGER = re.compile(r"""[^\w .!?,;:'"()-]|_""")


def refusal(message: str) -> InputError:
    return InputError(message, field="opening")


def as_typed(text: str) -> str:
    """With the writer's own spacing, as in "9:30", which reading ignores."""
    return " ".join(tidy(text).split())


def check(text: str) -> None:
    typed, pieces = as_typed(text), tokens(text)
    if stranger := _STRANGER.search(typed):
        raise refusal(f"A cover cannot hold {stranger[0]!r}, which mail or chat may drop. Use plain punctuation.")
    if not typed[:1].isalnum():
        raise refusal("Begin with a word, not with a punctuation mark.")
    if typed[-1] in "'-":
        raise refusal("End with a whole word, not with a hyphen or an apostrophe.")
    if typed.count('"') % 2 or typed.count("(") != typed.count(")") or typed.rfind("(") > typed.rfind(")"):
        raise refusal("Close every quotation mark and bracket.")
    # Methods count by spaces or by words, and the two can differ around marks.
    count = max(spell(pieces).count(" ") + 1, sum(word[0].isalnum() for word in words(pieces)))
    if count > limits.OPENING_WORDS or len(typed) > limits.OPENING_CHARACTERS:
        bound = f"{limits.OPENING_WORDS} words and {limits.OPENING_CHARACTERS} characters"
        raise LimitError(f"Use at most {bound}.", field="opening")


def with_start(start: str, cover: str) -> str:
    """The cover, with its first words in the case and spacing that they were typed in."""
    typed = as_typed(start)
    count = len(tokens(typed))
    last = next(token for number, token in enumerate(TOKEN.finditer(cover), 1) if number == count)
    # A start typed all in small letters takes the model's capitals.
    return cover if typed.islower() else typed + cover[last.end() :]
