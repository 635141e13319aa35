"""Undo what mail, chat, web pages and terminals put into a text, and find its lines and who wrote each.

A paste may be hostile. So every pattern here takes time in proportion to the text, and a parser that does not is
given only what it can read quickly. tests/library/test_hostile_pastes.py has the worst cases known.
"""

import unicodedata
from collections import Counter

from stego import arguments, limits
from stego.corpus import rtf
from stego.finding.unwrapping import chats, escapes, exports, garbling, mail, markup, replies
from stego.finding.unwrapping.line import Line, Message

__all__ = ["Line", "lines"]

MOST_LINES = 50_000  # the longest cover has fewer, even in narrow columns


def lines(text: str) -> list[Line]:
    """The lines as a reader would see them. Their characters stay as they are, since widths depend on them."""
    messages = garbling.repaired(_messages(text.removeprefix("\ufeff")))
    messages = [Message(escapes.undone(text), speaker) for text, speaker in markup.rendered(messages)]
    whole = "\n".join(message.text for message in messages)
    _check_length(whole)
    if len(rows := whole.splitlines()) > MOST_LINES:
        return [Line(" ".join(rows))]
    found = replies.marked([line for message in messages for line in _lines_of(message)])
    return found if any(message.speaker for message in messages) else chats.attributed(found)


def _messages(text: str) -> list[Message]:
    """What is inside the paste, if it is a whole file of some format."""
    if rtf.is_rtf(text):
        return [Message(rtf.plain_text(text) or text)]
    return exports.messages(text) or [Message(body + "\n\n") for body in mail.bodies(text)] or [_bare(text)]


def _bare(text: str) -> Message:
    return Message(mail.without_quoted_printable(text))


def _lines_of(message: Message) -> list[Line]:
    is_named = bool(message.speaker)
    rows = enumerate(message.text.splitlines())
    return [Line(row, message.speaker, opens_message=is_named and index == 0) for index, row in rows]


def _check_length(text: str) -> None:
    """One ligature can stand for eighteen letters, so the limit also holds for the text once they are spelt out."""
    counts = Counter("" if text.isascii() else text)
    added = sum(count * (len(unicodedata.normalize("NFKC", sign)) - 1) for sign, count in counts.items())
    if added and len(text) + added > limits.PASTE_BYTES:
        raise arguments.paste_too_long()
