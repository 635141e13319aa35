"""People's chat, which is never bundled. HUMAN_CHAT names a file of it, with one message to a line, plain or .xz."""

import lzma
import os
import sys
from pathlib import Path


def messages() -> list[str]:
    if "HUMAN_CHAT" not in os.environ:
        sys.exit("Set HUMAN_CHAT to a file of chat messages, such as the validation part of Topical-Chat.")
    path = Path(os.environ["HUMAN_CHAT"])
    data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    return [line for line in data.decode().splitlines() if line.strip()]
