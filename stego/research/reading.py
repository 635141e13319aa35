"""Texts to evaluate, from JSON Lines or from plain text with one to a line."""

import json
import re
from collections.abc import Iterator

from stego.errors import InputError
from stego.research.rows import CONTROL, COVER

# Other data sets number their classes, with 1 for a cover.
LABELS = {COVER: COVER, "1": COVER, "true": COVER, CONTROL: CONTROL, "0": CONTROL, "false": CONTROL}


def texts(content: str, source: str, usual_label: str) -> list[str]:
    """Those with this label, and those with none."""
    return [text for text, label in _labelled(content, source) if label in (usual_label, None)]


def both(content: str, source: str) -> tuple[list[str], list[str]]:
    """The covers and the controls. A text without a label is a cover."""
    found = list(_labelled(content, source))
    return [text for text, label in found if label != CONTROL], [text for text, label in found if label == CONTROL]


def _labelled(content: str, source: str) -> Iterator[tuple[str, str | None]]:
    # Not splitlines(), which also cuts at characters that JSON may hold unescaped.
    lines = [(number, line.strip()) for number, line in enumerate(re.split(r"\r\n?|\n", content), 1) if line.strip()]
    if re.match(r'\s*\[\s*["{]', content):
        raise InputError(f"{source} is a JSON list. Give JSON Lines, with one object to a line.")
    is_json = re.match(r'\s*\{\s*"', content)
    for number, line in lines:
        yield _row(line, f"Line {number} of {source}") if is_json else (line, None)


def _row(line: str, place: str) -> tuple[str, str | None]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        raise InputError(f"{place} is not JSON. Give one whole object to a line.") from None
    text = row.get("text") if isinstance(row, dict) else None
    if not isinstance(text, str) or not text.strip():
        raise InputError(f'{place} has no "text".')
    text = text.encode(errors="replace").decode()  # JSON can spell half of a surrogate pair, which tokenisers refuse
    if row.get("label") is None:
        return text, None
    if (label := str(row["label"]).lower()) not in LABELS:
        raise InputError(f'{place} has an unknown "label". Use "cover" or 1, and "control" or 0.')
    return text, LABELS[label]
