"""Why a paste gave no secret. Under another topic a cover leaves the tables now and then; other text often does."""

from collections.abc import Sequence
from itertools import islice

from stego.errors import NotACoverError, RevealError
from stego.methods.llm import wording
from stego.methods.llm.prose import MOST_TOKENS
from stego.methods.llm.reading import Trail
from stego.text import damage
from stego.text.canonical import tokens
from stego.text.paste import FEWEST_WORDS, Begin

FOREIGN = 0.12  # the share of tokens outside their tables from which a text is taken for no cover
SLACK = 4  # tokens, before the start of a text is given up on
ENOUGH = 40  # words and marks to judge a text by
CUT_TOKENS = 2  # what is left of a word that was cut in two


def finding(begin: Begin, trail: Trail, counts: Sequence[int], has_topic: bool) -> damage.Finding | None:
    end = min(begin.reading.paragraph_end(begin.index), begin.index + MOST_TOKENS)
    paragraph = begin.reading.tokens[begin.index : end]
    if len(paragraph) < (FEWEST_WORDS if begin.familiar else ENOUGH) or not any(map(trail.is_plain, counts)):
        return None
    length = len(list(islice(trail.tokeniser.lazily(wording.as_read(paragraph)), MOST_TOKENS)))
    length -= CUT_TOKENS * paragraph[-1].isalnum()
    misfits: list[int] = []
    while len(trail.shares) < length and len(misfits) <= FOREIGN * len(trail.shares) + SLACK and trail.extend():
        misfits = _misfits(trail, counts[0], length)
    if len(misfits) > FOREIGN * min(length, len(trail.shares)):
        return None
    if not begin.familiar:  # the sender's own opening need not fit
        misfits = _misfits(trail, counts[-1], length)
    fitted = (
        tokens(trail.tokeniser.decode(trail.tokens[: misfits[0]]).decode(errors="ignore")) if misfits else paragraph
    )
    error = damage.describe(begin, len(fitted), "the passphrase")
    return damage.Finding(len(paragraph) + 0.5, _with_topic(error, has_topic, begin.familiar))


def lost_case(begin: Begin) -> damage.Finding | None:
    """The weakest of findings, for a text that may be a cover but for its capitals."""
    words = begin.reading.tokens[begin.index : begin.index + ENOUGH]
    text = " ".join(words)
    if len(words) < ENOUGH or not (text.islower() or text.isupper() or text.istitle()):
        return None
    message = "No model here wrote this text as it stands. The llm method needs its capitals as they were sent."
    return damage.Finding(0, NotACoverError(message, field="text"))


def _misfits(trail: Trail, count: int, length: int) -> list[int]:
    first = trail.firsts[count][0] if count in trail.firsts else length
    return [at for at, (low, high, _) in enumerate(trail.shares[first:length], first) if low == high]


def _with_topic(error: RevealError, has_topic: bool, from_pool: bool) -> RevealError:
    """A near topic changes every table a little and may leave no misfit, so it can never be ruled out."""
    rest = str(error).removeprefix("No secret came out. ")
    otherwise = f"Otherwise: {rest[0].lower()}{rest[1:]}"
    if has_topic:
        advice = "Check that the topic is the sender's, word for word, and leave it out if they gave none."
        return RevealError(f"No secret came out. {advice} {otherwise}", field="topic")
    if from_pool:  # no cover with a topic is given a start string
        return error
    return RevealError(f"No secret came out. If the sender gave a topic, it is needed too. {otherwise}", field="topic")
