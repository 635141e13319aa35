"""Chats that begin a message's first line with its time and name: WhatsApp, IRC, and plain "Ana: " transcripts."""

import re
from collections import Counter
from typing import NamedTuple

from stego.finding.unwrapping.clock import MOMENT, NUMERIC_DATE, TIME

LABELLED_SHARE = 0.3  # of lines, from which "Ana: " at their start is taken for a name

# A time counts only in brackets, after a date or before <name>: "9:30 suits me: see you" is someone's own sentence.
_STAMP = re.compile(
    rf"[\s\u200e\u200f]{{0,8}}+(?:(?:\[{MOMENT}\]|{NUMERIC_DATE},? {TIME} [-–]) (?:(?P<name>[^:]{{1,60}}+):(?: |$))?"
    rf"|\[?{TIME}\]? <(?P<nick>[^<>]{{1,40}}+)> )"
)
_LABEL = re.compile(r"([^\s:.!?,][^:!?,]{0,24}+): ")


class Stamp(NamedTuple):
    name: str  # none on a notice of the app's, such as "Ana left"
    end: int


def timed(rows: list[str]) -> dict[int, Stamp]:
    """By row."""
    found = ((index, stamp) for index, row in enumerate(rows) if (stamp := _STAMP.match(row)))
    stamps = {index: Stamp(_name(stamp["name"] or stamp["nick"] or ""), stamp.end()) for index, stamp in found}
    return stamps if any(stamp.name for stamp in stamps.values()) else {}


def labelled(rows: list[str]) -> dict[int, Stamp]:
    """By row. A name that is seen only once could be the cover's own first words, so it stays in the text."""
    labels = {index: label for index, row in enumerate(rows) if (label := _LABEL.match(row))}
    names = Counter(label[1] for label in labels.values())
    if max(names.values(), default=0) < 2 or len(labels) < LABELLED_SHARE * sum(bool(row.strip()) for row in rows):
        return {}
    return {index: Stamp(label[1], label.end() if names[label[1]] > 1 else 0) for index, label in labels.items()}


def _name(written: str) -> str:
    """WhatsApp puts a tilde before a stranger's name, and direction marks around a phone number."""
    return written.strip("~ \u202f\u200e\u202a\u202c")
