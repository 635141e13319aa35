"""Why a paste gave no secret: the one likeliest cause, on the field that it concerns."""

import re
from enum import IntEnum
from typing import NamedTuple

from stego.errors import NotACoverError, RevealError, SerialNeededError
from stego.finding.layouts import Layout
from stego.methods.base import Model

NEAR_CHARACTERS = 25  # either side of the place
SIGNATURE_CHARACTERS = 80  # after a cover's end, whose first words may fit as well
_ENDS_SENTENCE = re.compile(r"""[.!?][\s"')*_`-]*$""")


class Rank(IntEnum):
    """How sure a finding is."""

    PLAUSIBLE = 1
    EVIDENT = 2  # sentence after sentence reads like the model's
    FAMILIAR = 3  # the text has the very shape of a cover in format 1
    KEYED = 4  # the key knows its salt, or there is no doubt without one


class Finding(NamedTuple):
    rank: Rank
    evidence: float  # breaks a tie
    error: RevealError


def not_a_cover() -> NotACoverError:
    return NotACoverError(
        "No model here wrote this text. Check that you pasted all of it, and ask the sender which model they used.",
        field="text",
    )


def other_model() -> NotACoverError:
    message = "This reads partly like a cover, but did not open. Ask which model the sender used, and check the key."
    return NotACoverError(message, field="text")


def serial_needed() -> SerialNeededError:
    message = "This looks like an STBS cover. Give the serial number that goes with it, which is usually sent apart."
    return SerialNeededError(message, field="serial")


def wrong_key(model: Model) -> RevealError:
    shared = "the passphrase or contact" + ", the serial" * model.info.has_serial
    message = f"This looks like a cover, but it did not open. Check {shared}, and that its start is there."
    message += " If all is right, ask which model the sender used."
    return RevealError(message, field="passphrase", code="wrong_key")


def format_1() -> RevealError:
    message = "This looks like a cover in format 1, which can only be read where the passphrase is known."
    return RevealError(message, field="text", code="format_1")


def cut() -> RevealError:
    return RevealError("The text stops in mid-sentence. Paste the whole of it.", field="text", code="text_cut")


def part_missing() -> RevealError:
    message = "A part of the text is missing. Paste all its parts, in the order sent. If you have, check the key."
    return RevealError(message, field="text", code="part_missing")


def changed(near: str | None) -> RevealError:
    message = "The text was changed on its way, or a part is missing or out of order. Ask the sender for it again."
    error = RevealError(message, field="text", code="text_changed")
    error.near = near and " ".join(near.split())
    return error


def damage(layout: Layout, start: int, stop: int, model: Model) -> RevealError:
    """For a cover in format 1 that fits its model from `start` to `stop`."""
    index = layout.paragraph_at(max(start, stop - 1))
    ends = (paragraph.end for paragraph in layout.paragraphs[max(0, index - 3) : index + 1])
    candidates = [end for end in ends if max(start, stop - SIGNATURE_CHARACTERS) < end <= stop]
    if any(_ENDS_SENTENCE.search(layout.text[max(0, end - 20) : end]) for end in [stop, *candidates]):
        return wrong_key(model)
    rest = layout.text[stop : layout.paragraphs[index].end]
    if re.search(r"\w\s+\w", rest) or _ENDS_SENTENCE.search(rest[-20:]):
        return changed(layout.text[max(start, stop - NEAR_CHARACTERS) : stop + NEAR_CHARACTERS])
    return cut()
