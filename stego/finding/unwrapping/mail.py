"""The source of a mail or of a mailbox, and a quoted-printable body without its headers."""

import codecs
import email.message
import email.parser
import email.policy
import quopri
import re
from collections.abc import Iterator

# The parser tests every line against the boundary of every part that it is inside.
MOST_LINES = 40_000
MOST_PARTS = 500
DEEPEST_PART = 8
LONGEST_HEADER = 500  # characters that are read of one, since its parameters are split in quadratic time
SLOW_CODECS = ("punycode", "idna")  # quadratic too, and no mail is written in them

_FIRST_HEADER = re.compile(r"From |[A-Za-z][\w-]{0,60}:")
_MIME_HEADER = re.compile(r"^(?:MIME-Version|Content-Type|Content-Transfer-Encoding):", re.IGNORECASE | re.MULTILINE)
_BLANK_LINE = re.compile(r"\n\r?\n")
_NEXT_IN_MAILBOX = re.compile(r"\n(?=From \S{1,200} +(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) )")
_QUOTED_PRINTABLE = re.compile(
    r"^.{60,77}(?<!=)=\r?$|=20\r?$|=[C-F][0-9A-F]=[89AB][0-9A-F]|[a-z]=92[a-z]", re.MULTILINE
)


class _TooComplexError(ValueError):
    pass


class _ShortHeaders(email.policy.Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        return value[:LONGEST_HEADER]


class _Part(email.message.Message):
    depth = 0

    def attach(self, payload: "_Part") -> None:  # type: ignore[override]
        payload.depth = self.depth + 1
        if payload.depth > DEEPEST_PART:
            raise _TooComplexError
        super().attach(payload)


def bodies(text: str) -> list[str]:
    """The text of each part, in plain text or HTML. None, unless the paste is a MIME mail of a usual shape."""
    text = text.lstrip()
    if not _is_mail(text):
        return []
    parts_left = MOST_PARTS

    def new_part(policy: email.policy.Policy = email.policy.compat32) -> _Part:
        nonlocal parts_left
        parts_left -= 1
        if parts_left < 0:
            raise _TooComplexError
        return _Part(policy)

    parser = email.parser.BytesParser(policy=_ShortHeaders(message_factory=new_part))
    sources = (source.encode(errors="replace") for source in _NEXT_IN_MAILBOX.split(text))
    try:
        return [body for source in sources for body in _texts(parser.parsebytes(source))]
    except (ValueError, TypeError):  # `email` raises both on some malformed parameters
        return []


def without_quoted_printable(text: str) -> str:
    if "=" not in text or not _QUOTED_PRINTABLE.search(text):
        return text
    data = quopri.decodestring(text.encode(errors="replace"))
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252" if text.isascii() else "utf-8", "replace")


def _is_mail(text: str) -> bool:
    """A chat's "Ana: hello" is a valid header too, so one of MIME's own must be there."""
    if not _FIRST_HEADER.match(text):
        return False
    headers = _BLANK_LINE.split(text, maxsplit=1)[0]
    line_count = text.count("\n") + text.count("\r") - text.count("\r\n")
    return line_count <= MOST_LINES and _MIME_HEADER.search(headers) is not None


def _texts(part: email.message.Message) -> Iterator[str]:
    children = part.get_payload() if part.is_multipart() else None
    if isinstance(children, list):
        versions = (list(_texts(child)) for child in children if isinstance(child, email.message.Message))
        for texts in filter(None, versions):
            yield from texts
            if part.get_content_subtype() == "alternative":  # the others say the same
                return
    elif part.get_content_maintype() in ("text", "multipart"):  # a multipart whose boundary is missing has no children
        text = _decoded(part)
        if str(part.get_param("delsp")).lower() == "yes":  # RFC 3676: such a break may fall within a word
            text = text.replace(" \r\n", "").replace(" \n", "")
        if text.strip():
            yield text


def _decoded(part: email.message.Message) -> str:
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    charset = part.get_content_charset("utf-8")
    is_encoded = part.get("Content-Transfer-Encoding", "").lower() in ("base64", "quoted-printable")
    if not (is_encoded or data.isascii()):
        charset = "utf-8"  # its letters were decoded with the rest of the paste
    try:
        codec = codecs.lookup(charset).name
        if codec in ("ascii", *SLOW_CODECS):
            codec = "utf-8"
        # Mail programs that say Latin-1 mean Windows-1252, which adds the curly quotes.
        return data.decode("cp1252" if codec == "iso8859-1" else codec, "replace")
    except (LookupError, ValueError):
        return data.decode(errors="replace")
