"""Why a paste gave no secret. A cover read under another topic leaves the tables now and then; other text often does."""

from collections.abc import Sequence

from stego.errors import RevealError
from stego.methods.llm import openings
from stego.methods.llm.prose import MOST_TOKENS
from stego.methods.llm.reading import Trail
from stego.methods.llm.tokeniser import Tokeniser
from stego.text import damage
from stego.text.canonical import tokens
from stego.text.paste import FEWEST_WORDS, Begin

FOREIGN = 0.12  # the share of tokens outside their tables from which a text is taken for no cover
SLACK = 4  # tokens, before the start of a text is given up on
SCATTERED = 3  # more misfits than one changed word leaves
CAUSES = "the passphrase (and the topic, if the sender gave one)"


def finding(
    begin: Begin, trail: Trail, tokeniser: Tokeniser, counts: Sequence[int], has_topic: bool
) -> damage.Finding | None:
    end = min(begin.reading.paragraph_end(begin.index), begin.index + MOST_TOKENS)
    paragraph = begin.reading.tokens[begin.index : end]
    if len(paragraph) < FEWEST_WORDS or not any(map(trail.is_plain, counts)):
        return None
    length = sum(1 for _ in zip(tokeniser.lazily(openings.as_read(paragraph)), range(MOST_TOKENS), strict=False))
    misfits: list[int] = []
    while len(trail.shares) < length and len(misfits) <= FOREIGN * len(trail.shares) + SLACK and trail.extend():
        misfits = _misfits(trail, counts[0], length)
    if len(misfits) > FOREIGN * min(length, len(trail.shares)):
        return None
    if not begin.familiar:  # the sender's own opening need not fit
        misfits = _misfits(trail, counts[-1], length)
    fitted = len(tokens(tokeniser.decode(trail.tokens[: misfits[0]]).decode(errors="ignore"))) if misfits else None
    error = damage.describe(begin, len(paragraph) if fitted is None else fitted, CAUSES)
    if len(misfits) >= SCATTERED or (misfits and has_topic):
        error = _wrong_topic(has_topic, error)
    return damage.Finding(len(paragraph) + 0.5, error)


def _misfits(trail: Trail, count: int, length: int) -> list[int]:
    first = trail.firsts[count][0] if count in trail.firsts else length
    return [at for at, (low, high, _) in enumerate(trail.shares[first:length], first) if low == high]


def _wrong_topic(has_topic: bool, otherwise: RevealError) -> RevealError:
    advice = "Check that the topic is the sender's, word for word" if has_topic else "Ask the sender for its topic"
    rest = str(otherwise).removeprefix("No secret came out. ")
    lead = "If it is" if has_topic else "If there is none"
    return RevealError(f"No secret came out. {advice}. {lead}: {rest[0].lower()}{rest[1:]}", field="topic")
