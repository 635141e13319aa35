"""What a chat app adds around messages: dates between them, "edited" marks, reactions and the like."""

import re
from collections.abc import Collection

from stego.finding.unwrapping.clock import DATE

LONGEST_NOTICE = 120  # characters
EDITED_MARKS = ("(edited)", "<This message was edited>")

_DATE = re.compile(rf"[-—\s]{{0,20}}+{DATE}[-—\s]{{0,20}}")
_NOTICE = re.compile(
    r"\(edited\)|Edited|<Media omitted>|(?:image|video|audio|sticker|GIF) omitted"
    r"|This message was deleted\.?|You deleted this message\.?|\[In reply to .{1,64}\]"
    r"|\{(?:Reactions|Attachments|Embed|Stickers)\}|Reaction: .{1,16} from .{1,64}|\(- .{1,100} -\)"
    r"|\d{1,4} repl(?:y|ies)|(?:Last reply )?.{1,30}View thread"
)
# Emoji or their :names:, with a count after each or on the next line.
_EMOJI = r":[\w+-]{1,40}+:|[\u2190-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]"
_REACTIONS = re.compile(rf"(?:(?:{_EMOJI}) ?\(?\d{{0,4}}+\)? ?)++")


def rows_of(rows: list[str], openers: Collection[int], headings: Collection[int]) -> set[int]:
    """The rows that nobody wrote. `openers` are those with a stamp or a heading."""
    found = set()
    filled = [index for index, row in enumerate(rows) if row.strip()]
    for above, index, below in zip([-1, *filled], filled, [*filled[1:], len(rows)], strict=False):
        row = rows[index].strip()
        if index in openers or len(row) > LONGEST_NOTICE:
            continue
        may_be_message = above in headings  # even if it is only "Tuesday", or an emoji
        if is_notice(row) or (below in openers and not may_be_message and _DATE.fullmatch(row)):
            found.add(index)
        elif not may_be_message and _REACTIONS.fullmatch(row):
            found.add(index)
            if below < len(rows) and rows[below].strip().isdigit():
                found.add(below)
    return found


def is_notice(text: str) -> bool:
    return _NOTICE.fullmatch(text.strip(" \t\u200e")) is not None


def without_edited_mark(text: str) -> str:
    for mark in EDITED_MARKS:
        if text.rstrip().endswith(mark):
            return text.rstrip().removesuffix(mark).rstrip(" \u200e")
    return text
