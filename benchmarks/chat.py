"""Chat that is never bundled. Each variable names a file with one message to a line, plain or .xz."""

import lzma
import os
import sys
from pathlib import Path

HELD_OUT_ONE_IN = 100  # messages of the everyday corpus, from the first on, which no bundled file has learnt from


def messages() -> list[str]:
    """People's."""
    return _lines("HUMAN_CHAT", "chat messages, such as the validation part of Topical-Chat")


def everyday_held_out() -> list[str]:
    return _lines("EVERYDAY_CORPUS", "the messages that the everyday models were trained on")[::HELD_OUT_ONE_IN]


def _lines(variable: str, content: str) -> list[str]:
    if variable not in os.environ:
        sys.exit(f"Set {variable} to a file of {content}.")
    path = Path(os.environ[variable])
    data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    return [line for line in data.decode().splitlines() if line.strip()]
