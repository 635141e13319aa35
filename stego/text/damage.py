"""What can be said, without guessing, about a text that gave no secret."""

from dataclasses import dataclass

from stego.errors import NotACoverError, RevealError
from stego.text.canonical import TERMINATORS, spell
from stego.text.paste import FEWEST_WORDS, Begin

QUOTED_TOKENS = 3
QUOTED_CHARACTERS = 60


@dataclass(frozen=True)
class Finding:
    """Of the findings of several models, the one that explains most of the text is shown."""

    tokens: float  # how many fitted the model; a model that few texts fit adds a half, and so wins a tie
    error: RevealError


def describe(begin: Begin, fitted: int, causes: str) -> RevealError:
    """`fitted` tokens from `begin` on fit the model. `causes` names what else may be wrong: "the passphrase"."""
    tokens, stop = begin.reading.tokens, begin.index + fitted
    # A signature's first words may fit as well.
    ends = (at for at in begin.reading.breaks if max(begin.index, stop - FEWEST_WORDS) < at <= stop)
    stop = next((at for at in ends if _ends_sentence(tokens[at - QUOTED_TOKENS : at])), stop)
    end = begin.reading.paragraph_end(max(begin.index, stop - 1))
    if _ends_sentence(tokens[begin.index : stop]) and fitted >= FEWEST_WORDS:
        advice = "If so, the text was changed or lost its last sentences: ask for it again."
        return RevealError(f"No secret came out. Check that {causes} is right. {advice}", field="passphrase")
    if stop < end and fitted < FEWEST_WORDS and not begin.familiar:
        # Not quoted: it may be a secret that was pasted into the wrong box, and messages are kept.
        advice = "Check that it is the right text, with its beginning, and ask the sender which model they used."
        return NotACoverError(f"This does not look like a cover from any model here. {advice}", field="text")
    if stop < end:
        near = spell(tokens[max(begin.index, stop - QUOTED_TOKENS + 1) : stop + QUOTED_TOKENS])[:QUOTED_CHARACTERS]
        return RevealError(
            f"No secret came out. The text stops matching the model near '{near}'. It was changed there, or another "
            f"model wrote it, or it hides nothing. If the cover ends before that point, check {causes}.",
            field="text",
        )
    if fitted < FEWEST_WORDS:
        return NotACoverError("This text is too short to hide anything. Paste the whole of it.", field="text")
    return RevealError(
        f"No secret came out. The text stops in mid-sentence, so it may have been cut: paste the whole of it. "
        f"If it is whole, check {causes}.",
        field="text",
    )


def _ends_sentence(tokens: list[str]) -> bool:
    last = next((token for token in reversed(tokens) if token not in "\"')-"), "")
    return bool(last) and last in TERMINATORS
