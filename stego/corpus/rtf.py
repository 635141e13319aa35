"""The text of an RTF document, by striprtf."""

import re

MOST_FONTS = 200

_START = re.compile(r"\s*+\{\\rtf1")
_FONT = re.compile(r"\\f(\d{1,5}+)(?:\\[a-z]{1,10}+\d{0,5}+ ?){0,3}?\\fcharset(\d{1,3}+)")
_SLOW_GROUPS = re.compile(r"\\(?:fonttbl|fldinst)", re.IGNORECASE)


def is_rtf(text: str) -> bool:
    return _START.match(text) is not None


def plain_text(source: str) -> str | None:
    """None if the document is damaged."""
    from striprtf.striprtf import rtf_to_text

    # Its patterns for font tables and for links' addresses can take hours on a hostile file. So those groups get the
    # name of one that it skips, and it is given a plain table of the fonts' character sets instead.
    fonts = "".join(rf"\f{number}\fcharset{charset} x;" for number, charset in _FONT.findall(source)[:MOST_FONTS])
    body = _SLOW_GROUPS.sub(r"\\colortbl", source).lstrip().removeprefix("{")
    try:
        text = rtf_to_text(rf"{{{{\fonttbl{fonts}}}{body}", errors="replace")
    except (ValueError, LookupError, TypeError, OverflowError):
        return None
    # An emoji is written as two halves of UTF-16.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
