"""Text from a file, however Notepad, PowerShell or a Mac saved it."""


def decode_text(data: bytes) -> str:
    """By its byte order mark if it has one, else as UTF-8, else as Windows-1252."""
    from bs4 import UnicodeDammit  # slow to import, and most callers have their text already

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
