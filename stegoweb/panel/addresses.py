"""Finding the addresses in a list, as people paste it from a mail's header or save it from a spreadsheet."""

import io
import re
import unicodedata
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

import stego

MOST_ADDRESSES = 1_000
MOST_ROWS = 10_000
MOST_COLUMNS = 200
FILE_BYTES = 1_000_000
COMPLAINTS_SHOWN = 20

_BETWEEN_WORDS = re.compile(r"""[\s,;:|<>()\[\]"“”„«»]+""")
_BETWEEN_COLUMNS = re.compile(r"[,;\t|]")
_SAVE_AS = "Save it as an Excel workbook (.xlsx) or as CSV, or paste the column of addresses."


@dataclass
class Listing:
    addresses: list[str] = field(default_factory=list)
    # The lines that have none: a heading, or a person whose address is missing.
    passed_over: list[str] = field(default_factory=list)


def parse(text: str) -> Listing:
    """Names, headings and other columns are ignored. Whatever has an @ must be an address."""
    found: dict[str, None] = {}
    passed_over, complaints, has_heading = [], [], False
    for number, line in enumerate(text.splitlines(), 1):
        words = _words_with_at(line)
        if not words:
            cells = [cell for cell in _BETWEEN_COLUMNS.split(line) if any(map(str.isalnum, cell))]
            has_heading = has_heading or len(cells) > 1
            if cells:
                passed_over.append(f"Line {number}: {line.strip()[:80]}")
        elif has_heading and len(words) > 1:
            # The other column may be each person's manager, or their address at home.
            raise ValidationError(f"Line {number} has addresses in several columns. Keep only the column to invite.")
        complaints += [f"Line {number}: “{word[:80]}” is not an address." for word in words if not _is_address(word)]
        found |= dict.fromkeys(words)
    if complaints:
        raise ValidationError(complaints[:COMPLAINTS_SHOWN])
    if not found:
        raise ValidationError("There is no address in this list.")
    if len(found) > MOST_ADDRESSES:
        raise ValidationError(f"Invite {MOST_ADDRESSES:,} at a time at most. This list has {len(found):,}.")
    return Listing(list(found), passed_over)


def _words_with_at(line: str) -> list[str]:
    visible = "".join(each for each in unicodedata.normalize("NFKC", line) if unicodedata.category(each) != "Cf")
    words = _BETWEEN_WORDS.split(visible.lower().replace("’", "'"))
    return list(dict.fromkeys(word.strip("'‘.") for word in words if "@" in word))


def _is_address(word: str) -> bool:
    try:
        validate_email(word)
    except ValidationError:
        return False
    return len(word) <= 254


def text_of(content: bytes) -> str:
    """A file as text, with a line for each row of a workbook."""
    if content.startswith(b"PK\x03\x04"):
        return _text_of_workbook(content)
    try:
        return stego.decode_text(content)
    except stego.InputError:
        raise ValidationError(f"This kind of file cannot be read. {_SAVE_AS}") from None


def _text_of_workbook(content: bytes) -> str:
    import openpyxl  # It takes a while to load, and few requests need it.

    sheets = {}
    try:
        for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True):
            rows = sheet.iter_rows(max_row=MOST_ROWS + 1, max_col=MOST_COLUMNS, values_only=True)
            sheets[sheet.title] = "\n".join(map(_line_of, rows)).rstrip()
    except Exception:  # openpyxl passes on whatever its ZIP and XML readers raise.
        raise ValidationError(f"This spreadsheet cannot be read. {_SAVE_AS}") from None
    lists = {title: text for title, text in sheets.items() if "@" in text}
    if len(lists) > 1:
        raise ValidationError(f"Several sheets have addresses: {', '.join(lists)}. Paste the column to invite.")
    text = "".join(lists.values())
    if text.count("\n") >= MOST_ROWS:
        raise ValidationError(f"A spreadsheet can have {MOST_ROWS:,} rows at most.")
    return text


def _line_of(row: tuple[object, ...]) -> str:
    return "\t".join(" ".join(str(cell).split()) for cell in row if cell is not None)
