"""Escapes that are left in a text without the file around them: a terminal's, HTML's and JSON's."""

import html
import json
import re
from collections.abc import Callable

_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;?]{0,32}[A-Za-z]")
# Stricter than HTML, which would also find an entity in "this&not that". Some sites escape a text several times.
_ENTITIES = re.compile(r"(?:&(?:amp;){0,4}(?:#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});)++")
_ESCAPED_AMPERSAND = re.compile(r"&(?:amp;){1,4}(?=#?\w{1,32};)")
_JSON_ESCAPES = re.compile(r"""(?:\\u[0-9A-Fa-f]{4}|\\[nrt"])++""")


def undone(text: str) -> str:
    text = _TERMINAL_COLOUR.sub("", text)
    text = _replaced(_ENTITIES, _from_html, text)
    return _replaced(_JSON_ESCAPES, _from_json, text.replace('": "', "\n"))


def _from_html(entities: str) -> str:
    return html.unescape(_ESCAPED_AMPERSAND.sub("&", entities))


def _from_json(escapes: str) -> str:
    return json.loads(f'"{escapes}"')


def _replaced(pattern: re.Pattern[str], read: Callable[[str], str], text: str) -> str:
    """The same few escapes recur, so each is read once."""
    meanings = {escape: read(escape) for escape in set(pattern.findall(text))}
    return pattern.sub(lambda found: meanings[found[0]], text) if meanings else text
