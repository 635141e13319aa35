"""A thread's lines, each with its speaker and without what the app added."""

import re

from stego.finding.unwrapping import headings, notices, stamps
from stego.finding.unwrapping.clock import TIME
from stego.finding.unwrapping.line import WIDEST_WRAP, Line

_PART_NUMBER = re.compile(r"^\(?\d{1,3}/\d{1,3}\)? |\(\d{1,3}/\d{1,3}\)$")
_GROUPED_TIME = re.compile(rf"\[{TIME}\] ?")  # Discord's, before a message that has no heading of its own


def attributed(lines: list[Line]) -> list[Line]:
    rows = [line.text.replace("\xa0", " ") for line in lines]  # for matching only, and as long as the lines
    timed = stamps.timed(rows)
    named = sum(bool(stamp.name) for stamp in timed.values())
    # Where most rows have a stamp, no other layout can win.
    above = headings.find(rows) if 2 * named <= len(rows) else headings.Headings({})
    if above.named() > named or (above.names and not named):
        lines = _under_headings(lines, rows, above)
    elif found := timed or stamps.labelled(rows):
        lines = _after_stamps(lines, rows, found)
    return [line._replace(text=_PART_NUMBER.sub("", line.text)) if "/" in line.text else line for line in lines]


def _under_headings(lines: list[Line], rows: list[str], above: headings.Headings) -> list[Line]:
    skipped = notices.rows_of(rows, above.names, above.names)
    is_grouped = above.is_grouped and len(above.names) > 1
    width = max(map(len, rows))
    out, speaker, opens = [], "", False
    for index, (text, _, quoted, _) in enumerate(lines):
        if index in above.names:
            speaker, opens = above.names[index] or speaker, True
        elif index not in skipped:
            if is_grouped and (time := _GROUPED_TIME.match(text)):
                text, opens = text[time.end() :], True
            opens = opens or (is_grouped and index > 0 and not _is_wrapped(rows[index - 1], text, width))
            out.append(Line(notices.without_edited_mark(text), speaker, quoted, opens))
            opens = opens and not text.strip()
    return out


def _is_wrapped(above: str, row: str, width: int) -> bool:
    """Whether the row may only be there because its first word had no room on the one above."""
    return width <= WIDEST_WRAP and len(above) + 1 + len(row.lstrip().partition(" ")[0]) > width


def _after_stamps(lines: list[Line], rows: list[str], found: dict[int, stamps.Stamp]) -> list[Line]:
    skipped = notices.rows_of(rows, found, ())
    width = max(map(len, rows))
    # Rows that a terminal cut at a column are joined later, by their equal lengths. So those keep their stamps.
    is_cut = any(len(row) == width and index not in found for index, row in enumerate(rows))
    out, speaker = [], ""
    for index, (text, _, quoted, _) in enumerate(lines):
        if stamp := found.get(index):
            speaker = stamp.name or speaker
            text = text if is_cut and len(text) == width else text[stamp.end :]
        if index not in skipped and not (stamp and notices.is_notice(text)):
            # A stamp without a name is the app's own notice.
            name = stamp.name if stamp else speaker
            out.append(Line(notices.without_edited_mark(text), name, quoted, stamp is not None))
    return out
