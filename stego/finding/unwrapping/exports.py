"""JSON and JSON Lines: the messages of a chat's export, or else every string."""

import json
import re
from collections.abc import Iterator
from typing import Any

from stego.finding.unwrapping.line import Message

MOST_MESSAGES = 10_000  # a megabyte of any app's export has fewer
MOST_DOCUMENTS = 50_000

# The keys that the exports of Telegram, Discord, Slack, Signal and Messenger use, the most telling first.
TEXT_KEYS = ("text", "content", "body")
SPEAKER_KEYS = ("from", "author", "user_profile", "user", "username", "sender", "sender_name")
NAME_KEYS = ("nickname", "global_name", "real_name", "name", "username")

_START = re.compile(r'\s*+[\[{"]')
_GAP = re.compile(r"[\s,]*+")
# Numbers are of no use here, and Python refuses to read very long ones.
_DECODER = json.JSONDecoder(strict=False, parse_int=len)


def messages(text: str) -> list[Message]:
    """None, unless the whole paste is JSON."""
    found = list(_walk(_documents(text)))
    named = [item for item in found if isinstance(item, dict)]
    if 0 < len(named) <= MOST_MESSAGES:
        # Slack gives a user's name with only some of their messages, and their id with all.
        names = {_name(item.get("user")): _speaker(item) for item in named if "user_profile" in item}
        return [Message(_text(item), names.get(_speaker(item), _speaker(item))) for item in named]
    strings = [item if isinstance(item, str) else _text(item) for item in found]
    return [Message("\n\n".join(strings))] if strings else []


def _documents(text: str) -> list[Any]:
    documents: list[Any] = []
    position = 0
    if not _START.match(text):
        return []
    while len(documents) < MOST_DOCUMENTS:
        gap = _GAP.match(text, position)
        if gap is None or gap.end() == len(text):
            return documents
        try:
            document, position = _DECODER.raw_decode(text, gap.end())
        except (ValueError, RecursionError):
            break
        documents.append(document)
    return []


def _walk(documents: list[Any]) -> Iterator[str | dict[str, Any]]:
    """The messages, and the strings outside them, in order. What a message holds besides its text only repeats it."""
    stack = documents[::-1]
    while stack:
        value = stack.pop()
        if not value:
            continue
        if isinstance(value, list):
            stack += value[::-1]
        elif isinstance(value, str) or (isinstance(value, dict) and _is_message(value)):
            yield value
        elif isinstance(value, dict):
            stack += reversed(value.values())


def _is_message(item: dict[str, Any]) -> bool:
    return not item.keys().isdisjoint(SPEAKER_KEYS) and bool(_text(item) and _speaker(item))


def _text(item: dict[str, Any]) -> str:
    value = next((item[key] for key in TEXT_KEYS if key in item), None)
    # Telegram splits a text where it has a link or a style.
    pieces = value if isinstance(value, list) else [value]
    texts = (piece.get("text") if isinstance(piece, dict) else piece for piece in pieces)
    return "".join(text for text in texts if isinstance(text, str))


def _speaker(item: dict[str, Any]) -> str:
    return next((name for key in SPEAKER_KEYS if key in item and (name := _name(item[key]))), "")


def _name(person: object) -> str:
    names = [person.get(key) for key in NAME_KEYS] if isinstance(person, dict) else [person]
    return next((name for name in names if name and isinstance(name, str)), "")
