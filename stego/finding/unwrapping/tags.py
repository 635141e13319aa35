"""HTML reduced to what `html.parser` reads in linear time: closed tags, with no attribute but their class.

In Python 3.11 it searches to the end of the text from each "<" that is never closed, and raises on some others.
"""

import re

UNSEEN = ("script", "style", "title")

_TAG = re.compile(r"""<(/?[A-Za-z][\w:-]{0,40}+)(?=[\s/>])((?:="[^"<]*+"|='[^'<]*+'|[^<>])*+)>""")
_DECLARATION = re.compile(r"<(?:!(?!--)|\?)[^<>]*+>")
_CLASS = re.compile(r"""\sclass=["']([\w -]{1,200}+)["']""")
_LONG_NUMBER = re.compile(r"&(?=#(?:[0-9]{9}|[xX][0-9A-Fa-f]{9}))")


def simplified(html: str) -> str:
    html = _LONG_NUMBER.sub("&amp;", _DECLARATION.sub("", _without_comments(html)))
    tags = list(_TAG.finditer(html))
    last_seen = {tag[1].lower(): tag.start() for tag in tags}
    pieces, position = [], 0
    for tag in tags:
        pieces.append(html[position : tag.start()].replace("<", "&lt;"))
        name, position = tag[1].lower(), tag.end()
        if name in UNSEEN and last_seen.get("/" + name, -1) < position:
            continue  # it is never closed, and would hide all that follows
        classes = _CLASS.search(tag[2])
        pieces.append(f'<{name} class="{classes[1]}">' if classes else f"<{name}>")
    return "".join(pieces) + html[position:].replace("<", "&lt;")


def removed(html: str) -> str:
    """For more tags than the parser has time for."""
    return _TAG.sub(" ", html)


def _without_comments(html: str) -> str:
    *closed, rest = html.split("-->")
    halves = (piece.partition("<!--") for piece in closed)
    return "".join(before if opener else before + "-->" for before, opener, _ in halves) + rest
