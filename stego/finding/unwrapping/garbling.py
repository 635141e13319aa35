"""Text that was saved as UTF-8 and then read in another encoding, so that "’" became "â€™"."""

import re
from collections import Counter

from stego.finding.unwrapping.line import Message

# ftfy is slow on a long text, so it sees each different run of suspect characters once, the commonest first.
MOST_RUNS = 500

# How UTF-8's longer characters begin when they are read as Windows-1252 or Latin-1, Mac Roman or Windows-1251.
_SUSPECT = re.compile(
    r"(?:[Â-ô][\x80-¿ŒœŠšŸŽžƒˆ˜–-™]|‚Ä|[√¬][^\0-\x7f]|вЂ)[^\0-\x7f]{0,24}"
    r"|[ÂÃ](?<![A-Z].) "  # the second byte was a no-break space, and has since become a plain one
)
# The last byte of "”" is no character in Windows-1252 and is often dropped, which leaves ftfy nothing to go by.
_CLOSING_QUOTE = re.compile("â€[?\ufffd]?")


def repaired(messages: list[Message]) -> list[Message]:
    runs = Counter(run for text, _ in messages if not text.isascii() for run in _SUSPECT.findall(text))
    if not runs:
        return messages
    from ftfy import fix_encoding  # slow to import, and seldom needed

    fixes = {run: fix_encoding(run) for run, _ in runs.most_common(MOST_RUNS)}

    def fixed(text: str) -> str:
        return _CLOSING_QUOTE.sub("”", _SUSPECT.sub(lambda run: fixes.get(run[0], run[0]), text))

    return [Message(fixed(text), speaker) for text, speaker in messages]
