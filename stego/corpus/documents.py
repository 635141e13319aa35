"""Files that are not plain text, told by their first bytes: read if they can be, and otherwise named."""

import re

from stego.corpus import docx, pdf, rtf
from stego.errors import InputError

ADVICE = "Save it as .txt in UTF-8, or paste its text."

_PDF = re.compile(rb"%PDF-\d\.\d")
_UNREAD = {
    rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis": "an OpenDocument file",
    rb"PK\x03\x04": "a ZIP archive, or a DOCX that is damaged or too large",
    rb"\xd0\xcf\x11\xe0": "an old or locked Word file (.doc), or an Outlook message (.msg)",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.{0,20}\0|RIFF....WEBP|\0\0\0.ftyp(?:hei|avif|mif1)": "a picture",
    rb"\x1f\x8b\x08": "a gzip archive",
}


def text_of(data: bytes) -> str | None:
    """None if the file is no document, and so may be plain text."""
    if _PDF.match(data):
        return _checked(pdf.plain_text(data), "a PDF")
    if data.startswith(rb"{\rtf1"):
        return _checked(rtf.plain_text(data.decode("cp1252", "replace")), "an RTF document")
    if data.startswith(b"PK\x03\x04") and (text := docx.plain_text(data)) is not None:
        return _checked(text, "a DOCX document")
    for start, kind in _UNREAD.items():
        if re.match(start, data, re.DOTALL):
            raise InputError(f"The file is not plain text, but {kind}. {ADVICE}")
    return None


def _checked(text: str | None, kind: str) -> str:
    if text is None:
        raise InputError(f"The file is {kind} that is damaged, locked or too large to read. {ADVICE}")
    if not text.strip():
        raise InputError(f"The file is {kind} with no text in it. If it holds a picture of the text, type that in.")
    return text
