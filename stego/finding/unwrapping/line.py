"""What unwrapping works on, and what it gives."""

from typing import NamedTuple

WIDEST_WRAP = 130  # columns; longer lines were not broken by a program


class Message(NamedTuple):
    text: str
    speaker: str = ""  # if an export names them


class Line(NamedTuple):
    text: str
    speaker: str = ""  # if the chat names them
    quoted: bool = False
    opens_message: bool = False  # certainly, because of how the app lays out its messages
