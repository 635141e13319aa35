"""Undo what mail, chat, web pages and terminals put into a text, and find its lines and who wrote each.

A paste may be hostile, so every pattern here takes time in proportion to the text.
"""

import html
import json
import quopri
import re
from collections import Counter
from typing import NamedTuple

from stego import limits
from stego.errors import LimitError
from stego.formats.v2.text import tidy

MOST_LINES = 50_000  # the longest cover has fewer, even in narrow columns
LONGEST_STAMP = 120  # characters, with the name
LABELLED_SHARE = 0.3  # of lines, from which "Ana: " at their start is taken for a name

_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;?]{0,32}[A-Za-z]")
_UNSEEN_ELEMENT = re.compile(r"<(style|script|title)\b[^<>]*+>[^<]*+</\1>|<!--[^<>]*-->", re.IGNORECASE)
_QUOTE_TAG = re.compile(r"<(/?)blockquote\b[^<>]*+>", re.IGNORECASE)
_LINE_TAG = re.compile(r"</?(?:br|p|div|li|tr|td|h[1-6]|blockquote|pre)\b[^<>]*+>", re.IGNORECASE)
_OTHER_TAG = re.compile(r"</?[A-Za-z!][^<>]*+>")
_ENTITY = re.compile(r"&(?:amp;){0,4}(#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
_JSON_ESCAPES = re.compile(r"""(?:\\u[0-9A-Fa-f]{4}|\\[nrt"])+""")
_MAIL_SOURCE = re.compile(r"^.{60,77}(?<!=)=\r?$|=20\r?$|=[C-F][0-9A-F]=[89AB][0-9A-F]", re.MULTILINE)
# Typographic marks that were saved as UTF-8 and then read as Windows-1252.
_GARBLED = {mark.encode().decode("cp1252", "ignore"): mark for mark in "‘’“–—…\ufeff\xa0”"}
_GARBLED_MARK = re.compile("|".join(_GARBLED))
_REPLY_MARKS = re.compile(r"(?:> ?)++(?=\s*+\S)")
_CHAT_STAMP = re.compile(
    r"\W{0,4}[\d/., -]{0,14}\d:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?[\d/., ]{0,14}[]) -]{1,6}+([^:]{1,40}): "
)
_TIME = re.compile(r"\d:\d\d")
_CHAT_HEADING = re.compile(r"(.{0,60}?)\d{1,2}:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?[]\s]{0,3}")
_LABEL = re.compile(r"([^\s:.!?,][^:!?,]{0,24}): ")
_PART_NUMBER = re.compile(r"^\(?\d{1,3}/\d{1,3}\)? |\(\d{1,3}/\d{1,3}\)$")


class Line(NamedTuple):
    text: str
    speaker: str = ""  # if the chat names them
    quoted: bool = False
    opens_message: bool = False  # certainly, because a name or a time stood before it


def lines(text: str) -> list[Line]:
    """The lines as a reader would see them. Their characters stay as they are, since widths depend on them."""
    if _MAIL_SOURCE.search(text):
        text = quopri.decodestring(text.encode(errors="replace")).decode(errors="replace")
    text = _GARBLED_MARK.sub(lambda found: _GARBLED[found[0]], _TERMINAL_COLOUR.sub("", text))
    if "</" in text or _LINE_TAG.search(text):  # otherwise <jo> is more likely a name
        text = _without_tags(text)
    text = _ENTITY.sub(lambda found: html.unescape(f"&{found[1]};"), text)
    text = _JSON_ESCAPES.sub(lambda found: json.loads(f'"{found[0]}"'), text.replace('": "', "\n"))
    if len(tidy(text)) > limits.PASTE_BYTES:  # one ligature can stand for eighteen letters
        raise LimitError(f"The text is over {limits.PASTE_BYTES // 10**6} MB. Paste the cover alone.", field="text")
    rows = text.splitlines()
    if len(rows) > MOST_LINES:
        return [Line(" ".join(rows))]
    return _with_names(_under_headings(_without_reply_marks(rows)))


def _without_tags(text: str) -> str:
    """What stood in a blockquote gets reply marks instead."""
    first, *rest = _QUOTE_TAG.split(_UNSEEN_ELEMENT.sub("", text))
    parts, depth = [(first, 0)], 0
    for closes, part in zip(rest[::2], rest[1::2], strict=True):
        depth = max(0, depth - 1) if closes else depth + 1
        parts.append((part, depth))
    plain = ((_OTHER_TAG.sub("", _LINE_TAG.sub("\n", part)), depth) for part, depth in parts)
    return "\n".join("> " + part.replace("\n", "\n> ") if depth else part for part, depth in plain)


def _without_reply_marks(rows: list[str]) -> list[Line]:
    """Only what all the quoted lines share goes: a space after that may be the one between two words."""
    marks = min((found[0] for row in rows if (found := _REPLY_MARKS.match(row))), key=len, default="")
    return [Line(row.removeprefix(marks), quoted=row.lstrip().startswith(">")) for row in rows]


def _under_headings(rows: list[Line]) -> list[Line]:
    """Some apps put the name and the time on a line above the message. One such line alone may be the sender's own."""
    headings = [_TIME.search(row.text, 0, LONGEST_STAMP) and _CHAT_HEADING.fullmatch(row.text) for row in rows]
    if sum(map(bool, headings)) < 2:
        headings = [None] * len(rows)
    out, speaker, opens = [], "", False
    for row, heading in zip(rows, headings, strict=True):
        if heading:
            # A time alone continues the last speaker's messages.
            speaker, opens = re.sub(r"[\W\d]|Today at|Yesterday at", "", heading[1]) or speaker, True
        else:
            out.append(Line(_PART_NUMBER.sub("", row.text), speaker, row.quoted, opens))
            opens = False
    return out


def _with_names(rows: list[Line]) -> list[Line]:
    """Others begin each message with them. A name that is seen only once could be the cover's own first words."""
    stamps = [_TIME.search(row.text, 0, LONGEST_STAMP) and _CHAT_STAMP.match(row.text) for row in rows]
    if not any(stamps):
        stamps = [_LABEL.match(row.text) for row in rows]
        if sum(map(bool, stamps)) < LABELLED_SHARE * sum(bool(row.text.strip()) for row in rows):
            return rows
    names = Counter(stamp[1] for stamp in stamps if stamp)
    if max(names.values(), default=0) < 2:
        return rows
    out, speaker = [], ""
    for row, stamp in zip(rows, stamps, strict=True):
        speaker = stamp[1] if stamp else speaker
        text = row.text[stamp.end() :] if stamp and names[speaker] > 1 else row.text
        out.append(Line(text, speaker, row.quoted, bool(stamp)))
    return out
