"""Undo what mail, chat, web pages and terminals put into a text, and find its lines."""

import bisect
import html
import itertools
import json
import quopri
import re
from collections import Counter
from collections.abc import Callable

from stego.text.canonical import WORD, fold, tidy

_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;?]{0,32}[A-Za-z]")
_UNSEEN_ELEMENT = re.compile(r"<(style|script|title)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->", re.IGNORECASE)
_LINE_TAG = re.compile(r"</?(?:br|p|div|li|tr|td|h[1-6]|blockquote|pre)\b[^<>]*>", re.IGNORECASE)
_OTHER_TAG = re.compile(r"</?[A-Za-z!][^<>]*>")
_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
_JSON_ESCAPES = re.compile(r"""(?:\\u[0-9A-Fa-f]{4}|\\[nrt"])+""")
_MAIL_SOURCE = re.compile(r"^.{60,77}(?<!=)=\r?$|=20\r?$|=[C-F][0-9A-F]=[89AB][0-9A-F]", re.MULTILINE)
# Typographic marks that were saved as UTF-8 and then read as Windows-1252.
_GARBLED = {mark.encode().decode("cp1252", "ignore"): mark for mark in "‘’“–—…\ufeff\xa0”"}
_GARBLED_MARK = re.compile("|".join(_GARBLED))
_REPLY_MARKS = re.compile(r"(?:> ?)++(?=\s*\S)")
_CHAT_STAMP = re.compile(
    r"\W{0,4}[\d/., -]{0,14}\d:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?[\d/., ]{0,14}[]) -]+([^:]{1,40}): "
)
_CHAT_HEADING = re.compile(r"(.{0,60}?)\d{1,2}:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?[]\s]{0,3}")
_PART_NUMBER = re.compile(r"^\(?\d{1,3}/\d{1,3}\)? |\(\d{1,3}/\d{1,3}\)$")
_LAST_WORD = re.compile(rf"({WORD.pattern})(-?)$")


def lines(text: str) -> list[str]:
    """The lines as a reader would see them."""
    if _MAIL_SOURCE.search(text):
        text = quopri.decodestring(text.encode(errors="replace")).decode(errors="replace")
    text = _GARBLED_MARK.sub(lambda found: _GARBLED[found[0]], _TERMINAL_COLOUR.sub("", text))
    if "</" in text or _LINE_TAG.search(text):  # otherwise <jo> is more likely a name
        text = _OTHER_TAG.sub("", _LINE_TAG.sub("\n", _UNSEEN_ELEMENT.sub("", text)))
    text = _ENTITY.sub(lambda found: html.unescape(f"&{found[1]};"), text)
    text = _JSON_ESCAPES.sub(lambda found: json.loads(f'"{found[0]}"'), text.replace('": "', "\n"))
    return _without_repeated_stamps(_without_reply_marks(text.splitlines()))


def _without_reply_marks(rows: list[str]) -> list[str]:
    """Only what all the quoted lines share: a space after that may be the one between two words."""
    marks = min((found[0] for row in rows if (found := _REPLY_MARKS.match(row))), key=len, default="")
    return [row.removeprefix(marks) for row in rows]


def _without_repeated_stamps(rows: list[str]) -> list[str]:
    """A long cover may be sent as several messages. A name seen only once could be the cover's own first words."""
    headings = [(found := _CHAT_HEADING.fullmatch(row)) and re.sub(r"[\d\s]", "", found[1]) for row in rows]
    repeated = {heading for heading, count in Counter(headings).items() if count > 1} - {None}
    rows = [_PART_NUMBER.sub("", row) for row, heading in zip(rows, headings, strict=True) if heading not in repeated]
    stamps = [_CHAT_STAMP.match(row) for row in rows]
    names = Counter(stamp[1] for stamp in stamps if stamp)
    return [
        row[stamp.end() :] if stamp and names[stamp[1]] > 1 else row for row, stamp in zip(rows, stamps, strict=True)
    ]


def width(rows: list[str]) -> int:
    """The length of line that the median character is on."""
    lengths = sorted(map(len, rows)) or [0]
    return lengths[bisect.bisect_left(list(itertools.accumulate(lengths)), sum(lengths) / 2)]


def unfolded(rows: list[str]) -> list[str]:
    """As if a terminal had cut the lines at a fixed column, whatever stood there."""
    full = width(rows)
    if 3 * sum(len(row) == full for row in rows) * full < sum(map(len, rows)):
        return rows  # lines that were broken between words are seldom the same length
    return "".join(row if len(row) == full else row + "\n" for row in rows if row).splitlines()


def mended(rows: list[str], known: Callable[[str], bool]) -> list[str]:
    """As if words had been hyphenated, or broken for being longer than a line. `known` takes a folded word."""
    longest = max(map(len, rows), default=0)
    out = []
    for row, following in zip(rows, [*rows[1:], ""], strict=False):
        left, right = _LAST_WORD.search(tidy(row[-60:]).rstrip()), WORD.match(tidy(following[:60]).lstrip())
        if left and right:
            first, hyphen, second = fold(left[1]), left[2], fold(right[0])
            stands = known(f"{first}-{second}") if hyphen else len(row) < longest or (known(first) and known(second))
            if known(first + second) and not stands:
                out.append(tidy(row).strip().removesuffix("-") + "\0")
                continue
        out.append(row + "\n")
    return re.sub(r"\0\s*", "", "".join(out)).splitlines()
