"""Which lines are quoted from an earlier mail: those with reply marks, and all below Outlook's header."""

import re

from stego.finding.unwrapping.line import Line

_REPLY_MARKS = re.compile(r"(?:> ?)++(?=\s*+\S)")
# Outlook writes these in its user's language: here English, German, French, Spanish, Italian and Dutch.
_ORIGINAL = re.compile(
    r"\s*+-{2,20} ?(?:Original Message|Ursprüngliche Nachricht|Message d.origine|Mensaje original"
    r"|Messaggio originale|Oorspronkelijk bericht) ?--",
    re.IGNORECASE,
)
_FROM = re.compile(r"\s*+\*?(?:From|Von|De|Da|Van)\s?:")
_SENT = re.compile(r"\s*+\*?(?:Sent|Date|Gesendet|Envoyé|Enviado(?: el)?|Inviato|Verzonden)\s?:")


def marked(lines: list[Line]) -> list[Line]:
    """Only the marks that all quoted lines share go: a space after those may be the one between two words."""
    marks = min((found[0] for line in lines if (found := _REPLY_MARKS.match(line.text))), key=len, default="")
    original = _start_of_original(lines)
    if not marks and original == len(lines):
        return lines
    return [
        Line(text.removeprefix(marks), speaker, index >= original or text.lstrip().startswith(">"), opens)
        for index, (text, speaker, _, opens) in enumerate(lines)
    ]


def _start_of_original(lines: list[Line]) -> int:
    filled = [(index, line.text) for index, line in enumerate(lines) if line.text.strip()]
    for place, (index, text) in enumerate(filled):
        if _ORIGINAL.match(text):
            return index
        # At the very top, such a header is the mail's own.
        if 0 < place < len(filled) - 1 and _FROM.match(text) and _SENT.match(filled[place + 1][1]):
            return index
    return len(lines)
