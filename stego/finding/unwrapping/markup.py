"""HTML as the text that a browser shows. A blockquote gets reply marks, and a chat's export is split into messages."""

import re
from html.parser import HTMLParser

from stego.finding.unwrapping import tags
from stego.finding.unwrapping.line import Message

MOST_TAGS = 45_000  # a megabyte of Telegram's export has fewer

PARAGRAPHS = {"p", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "table", "ul", "ol"}
ROWS = {"div", "li", "tr", "td", "th", "dt", "dd", "section", "article", "header", "footer"}
# The classes of a name and of a message, in the exports of Telegram and of DiscordChatExporter.
EXPORTS = {"from_name": "text", "chatlog__author": "chatlog__markdown-preserve"}

# Without one of these, <jo> is more likely a name.
_SURELY_HTML = re.compile(r"</[A-Za-z][\w:]{0,20}>|<(?:br|p|div|li|tr|blockquote|pre)[\s/>]", re.IGNORECASE)


def rendered(messages: list[Message]) -> list[Message]:
    is_too_much = sum(text.count("<") for text, _ in messages) > MOST_TAGS
    out = []
    for text, speaker in messages:
        if not _SURELY_HTML.search(text):
            out.append(Message(text, speaker))
        elif is_too_much:
            out.append(Message(tags.removed(text), speaker))
        else:
            page = _Page()
            page.feed(tags.simplified(text))
            page.close()
            out += page.messages or [Message("".join(page.pieces), speaker)]
    return out


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.messages: list[Message] = []  # if it is an export
        self._breaks = 0  # line breaks that are due before the next text
        self._quotes = 0
        self._is_unseen = False
        self._speaker = self._message_class = ""
        # The element with a name or a message that is being read: its tag, its class, and where its text begins.
        self._field: tuple[str, str, int] | None = None
        self._field_depth = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._break_at(tag)
        self._quotes += tag == "blockquote"
        self._is_unseen |= tag in tags.UNSEEN
        if self._field:
            self._field_depth += tag == self._field[0]
            return
        for name in (dict(attrs).get("class") or "").split():
            if name in EXPORTS or name == self._message_class:
                self._field, self._field_depth = (tag, name, len(self.pieces)), 1

    def handle_endtag(self, tag: str) -> None:
        self._break_at(tag)
        self._quotes = max(0, self._quotes - (tag == "blockquote"))
        self._is_unseen &= tag not in tags.UNSEEN
        if self._field and tag == self._field[0]:
            self._field_depth -= 1
            if not self._field_depth:
                self._close_field(*self._field[1:])

    def handle_data(self, data: str) -> None:
        if self._is_unseen or (self._breaks and not data.strip()):
            return
        new_line = "\n> " if self._quotes else "\n"
        if self._breaks:
            data = "\n" * self._breaks + data.lstrip("\r\n")
        self.pieces.append(data.replace("\n", new_line))
        self._breaks = 0

    def _break_at(self, tag: str) -> None:
        if tag == "br":
            self._breaks = min(2, self._breaks + 1)
        elif tag in PARAGRAPHS:
            self._breaks = 2
        elif tag in ROWS:
            self._breaks = self._breaks or 1

    def _close_field(self, name: str, start: int) -> None:
        text, self._field = "".join(self.pieces[start:]).strip(), None
        if name in EXPORTS:
            self._speaker, self._message_class = text, EXPORTS[name]
        else:
            self.messages.append(Message(text, self._speaker))
