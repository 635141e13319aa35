"""Text from a file, however Notepad, PowerShell or a Mac saved it."""

import logging

from stego.errors import InputError

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of what we refuse below


def decode_text(data: bytes) -> str:
    """By its byte order mark if it has one, else as UTF-8, else as Windows-1252."""
    from bs4 import UnicodeDammit  # slow to import, and most callers have their text already

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise InputError("The file is not plain text. Save it as .txt in UTF-8, or paste its text.")
    return text
