"""Text from a file, however Notepad, PowerShell, a Mac or a word processor saved it."""

import re

from stego.corpus import documents
from stego.corpus.documents import ADVICE
from stego.errors import InputError

WESTERN = "cp1252"
GUESSABLE_BYTES = 200  # in fewer, such as a passphrase, one alphabet cannot be told from another
SHORT_FILE_ENCODINGS = ["utf_16", "utf_32", WESTERN]
_UTF8_LETTER = re.compile("[^\0-\x7f\ufffd]")


def decode_text(data: bytes) -> str:
    """The text of a DOCX, RTF or PDF. Any other file is UTF-8, or in the encoding that charset_normalizer finds."""
    if text := documents.text_of(data):
        return text
    try:
        text = data.decode("utf-8-sig")  # left to guess, the detector misreads short texts that hold symbols
    except UnicodeDecodeError as error:
        text = _detected(data, error.start)
    if "\0" in text:
        raise InputError(f"The file is not plain text. {ADVICE}")
    return text


def _detected(data: bytes, first_fault: int) -> str:
    from charset_normalizer import from_bytes  # slow to import, and seldom needed

    as_utf8 = data.decode("utf-8", "replace")
    if _UTF8_LETTER.subn("", as_utf8)[1] > as_utf8.count("\ufffd"):  # any other encoding would garble those letters
        line = data.count(b"\n", 0, first_fault) + 1
        raise InputError(f"The file is UTF-8, but line {line:,} is in another encoding or damaged. Retype that line.")
    allowed = SHORT_FILE_ENCODINGS if len(data) < GUESSABLE_BYTES else None
    matches = from_bytes(data, cp_isolation=allowed, preemptive_behaviour=False)
    # The detector's first choice for French or Spanish is often a Central European or Baltic code page.
    match = next((each for each in matches if WESTERN in each.could_be_from_charset), matches.best())
    if match is None:
        raise InputError(f"The file is not plain text, or its encoding cannot be told. {ADVICE}")
    return str(match).removeprefix("\ufeff")
