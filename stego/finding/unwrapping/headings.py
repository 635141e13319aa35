"""Chats that put the name and the time on lines of their own: Telegram, Discord, Slack and Signal.

A time in a line is never enough, since people write "See you at 9:30". The line must have an app's punctuation, or
its place among its neighbours, and a paste is read in one app's layout only.
"""

import bisect
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from stego.finding.unwrapping import clock
from stego.finding.unwrapping.clock import DATE, MOMENT, TIME

LONGEST_HEADING = 120  # characters

_TELEGRAM = re.compile(rf"(?P<name>.{{1,64}}?), \[{MOMENT}\]:?")
_DISCORD = re.compile(rf"(?P<name>.{{0,40}}?) ?— (?P<moment>{MOMENT})")
_DISCORD_EXPORT = re.compile(rf"\[{DATE},? {TIME}\] (?P<name>[^:]{{1,40}}?)(?: \(pinned\))?")
_SLACK = re.compile(rf"(?P<name>\S.{{0,40}}?)(?:\s\s|\s(?=\[))\s?\[?(?P<moment>{MOMENT})\]?")
_TIME_ALONE = re.compile(rf"\[?(?:Edited ?)?{MOMENT}\]?")
_SIGNAL_AGE = re.compile(r"(?:Edited ?)?(?:Now|\d\d?m)")
_SIGNAL_FIELD = re.compile(r"(?:Type|Sent|Received|Attachment|Reaction): ")
_DATE = re.compile(DATE)
_HAS_TIME = re.compile(r"\d[:.]\d\d")
_NAME = re.compile(r"[^\s,!?:;]{1,32}+(?: [^\s,!?:;]{1,32}+){0,3}")
_BEFORE_A_TIME = {"at", "by", "to", "till", "until", "from", "for", "around", "about", "after", "before", "is", "say"}


class Headings(NamedTuple):
    # By row, for every row that is no part of a message. An empty name leaves the speaker as they were.
    names: dict[int, str]
    is_grouped: bool = False  # whether several messages may stand under one heading, with nothing between them

    def named(self) -> int:
        return sum(map(bool, self.names.values()))


def find(rows: list[str]) -> Headings:
    short = {index: row.strip() for index, row in enumerate(rows) if len(row) <= LONGEST_HEADING}
    timed = {index: row for index, row in short.items() if _HAS_TIME.search(row)}
    times = {index: "" for index, row in timed.items() if _TIME_ALONE.fullmatch(row)}
    others = {index: row for index, row in timed.items() if index not in times}
    ages = {index: "" for index, row in short.items() if _SIGNAL_AGE.fullmatch(row)}
    layouts = [
        Headings(_matching(_TELEGRAM, others, ", [")),
        Headings(_matching(_DISCORD_EXPORT, others, "] "), is_grouped=True),
        Headings(_signal_export(rows)),
        Headings(_discord(rows, others), is_grouped=True),
        Headings(_slack(rows, others, times), is_grouped=True),
        Headings(_signal(rows, times | ages), is_grouped=True),
        Headings(_names_with_colons(rows, short)),
    ]
    best = max(layouts, key=Headings.named)
    if best.named():
        return best._replace(names=times | best.names) if best.is_grouped else best
    return Headings(times if len(times) > 1 else {})  # one time alone may be the sender's own


def _matching(pattern: re.Pattern[str], rows: dict[int, str], sign: str) -> dict[int, str]:
    return {index: found["name"] for index, row in rows.items() if sign in row and (found := pattern.fullmatch(row))}


def _discord(rows: list[str], timed: dict[int, str]) -> dict[int, str]:
    """As in "Ana — Today at 9:41", with the name on the line above if it has a badge."""
    found = {index: match for index, row in timed.items() if "—" in row and (match := _DISCORD.fullmatch(row))}
    names = _believable({index: match for index, match in found.items() if match["name"]})
    for index, match in found.items():
        if index and not match["name"]:
            names |= {index - 1: rows[index - 1].strip(), index: ""}
    return names


def _slack(rows: list[str], timed: dict[int, str], times: dict[int, str]) -> dict[int, str]:
    """As in "Ana  9:41 AM", or the same on two lines. The time of a grouped message is not indented."""
    names = {
        index - 1: rows[index - 1].strip()
        for index in times
        # What stands just under a time is a message.
        if index and rows[index][0].isspace() and index - 2 not in times and _is_name(rows[index - 1].strip())
    }
    spaced = ((index, row) for index, row in timed.items() if "[" in row or "  " in row)
    return names or _believable({index: match for index, row in spaced if (match := _SLACK.fullmatch(row))})


def _believable(found: dict[int, re.Match[str]]) -> dict[int, str]:
    """A name seen once needs a date, or a time that is in order, since "Dinner — 7:30" has a heading's form."""
    names = {index: name for index, match in found.items() if _is_name(name := match["name"].strip())}
    times = {index: clock.minutes(found[index]["moment"]) for index in names}
    seen = Counter(names.values())
    sure = [index for index, name in names.items() if seen[name] > 1 or times[index] is None or index == 0]
    # Only today's headings come without a date, and not even those if the app writes "Today".
    says_today = any("Today" in found[index]["moment"] for index in sure)

    def is_in_order(index: int, time: int) -> bool:
        place = bisect.bisect(sure, index)
        before = times[sure[place - 1]] if place else None
        after = times[sure[place]] if place < len(sure) else clock.LAST_MINUTE
        if says_today or after is None or len(names) == 1:
            return False
        before = before or 0
        return before <= time <= after if before <= after else not after < time < before  # past midnight

    doubtful = names.keys() - set(sure)
    wrong = {index for index in doubtful if not is_in_order(index, times[index] or 0)}
    return {index: name for index, name in names.items() if index not in wrong}


def _signal(rows: list[str], times: dict[int, str]) -> dict[int, str]:
    """Signal's window has the name above a run of messages, and the time below it."""
    filled = [index for index, row in enumerate(rows) if row.strip()]
    if len(times) < 2 or filled[-1] not in times:
        return {}
    firsts = (below for above, below in pairwise([-1, *filled]) if _ends_run(above, times))
    dates = {index for index in firsts if _DATE.fullmatch(rows[index])}
    filled = [index for index in filled if index not in dates]
    names = {
        index: rows[index].strip()
        for above, index, below in zip([-1, *filled], filled, filled[1:], strict=False)
        if _ends_run(above, times) and times.keys().isdisjoint((index, below)) and _is_name(rows[index].strip())
    }
    seen = Counter(names.values())
    names = {index: name for index, name in names.items() if seen[name] > 1 or _is_capitalised(name)}
    return times | dict.fromkeys(dates, "") | names


def _ends_run(above: int, times: dict[int, str]) -> bool:
    """-1 stands for the top of the paste."""
    return above < 0 or above in times


def _signal_export(rows: list[str]) -> dict[int, str]:
    """As sigtop writes it, with a header like a mail's above each message."""
    names = {}
    for index, row in enumerate(rows):
        if index and row.rstrip() in ("Type: incoming", "Type: outgoing") and rows[index - 1].startswith("From: "):
            names[index - 1] = rows[index - 1].removeprefix("From: ").partition(" (")[0].strip()
        if index - 1 in names and _SIGNAL_FIELD.match(row):
            names[index] = ""
    return names | {0: ""} if names and rows[0].startswith("Conversation: ") else names


def _names_with_colons(rows: list[str], short: dict[int, str]) -> dict[int, str]:
    """Telegram on a phone copies "Ana:" above each run of messages, and a blank line below each message."""
    names = {
        index: row[:-1]
        for index, row in short.items()
        if row.endswith(":") and (index == 0 or not rows[index - 1].strip()) and _is_name(row[:-1])
    }
    seen = Counter(names.values())
    names = {index: name for index, name in names.items() if seen[name] > 1 or _is_capitalised(name)}
    return names if len(names) > 1 else {}


def _is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None and text.rpartition(" ")[2].lower() not in _BEFORE_A_TIME


def _is_capitalised(name: str) -> bool:
    return not name.endswith(".") and not any(word[0].islower() for word in name.split())
