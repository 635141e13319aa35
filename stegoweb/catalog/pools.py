"""Adding start strings to a pool. A reveal reads the start from the text itself, so no edit here can break one."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable

from django.db import transaction

import stego
from stego import canonical, tidy

from .models import POOL_STRINGS, START_CHARACTERS, Pool, Start

# A spreadsheet saves an empty column as a separator, with or without a pair of quotes after it.
_EMPTY_COLUMNS = re.compile(r"""(?:[,;\t]""|[,;\s])+$""")
_QUOTED_CELLS = re.compile(r'''"[^"]*"[,;]\s*".*"''')


def clean(text: str, model: stego.Model) -> str:
    """The string as a pool keeps it. InputError says why the model cannot use it."""
    text = " ".join(tidy(text).split())
    if len(text) > START_CHARACTERS:
        raise stego.InputError(f"A start string can have {START_CHARACTERS} characters at most.")
    if not text.isprintable():
        raise stego.InputError("It holds a control character. Is this a plain text file?")
    model.check_start(text)
    return text


def parse(listing: str, model: stego.Model) -> tuple[list[str], list[str]]:
    """The strings of a list with one to a line, and a complaint for each line that the model cannot use."""
    lines = [(number, text) for number, line in enumerate(listing.splitlines(), 1) if (text := _cell(line))]
    if len(lines) > POOL_STRINGS:
        return [], [f"A pool holds {POOL_STRINGS:,} strings at most. This list has {len(lines):,}."]
    texts, complaints = [], []
    for number, line in lines:
        try:
            if _has_columns(line):
                raise stego.InputError("This looks like several columns. Keep only the one with the strings.")
            texts.append(clean(line, model))
        except stego.InputError as error:
            complaints.append(f"Line {number}, “{line[:60]}”: {error}")
    return texts, complaints


def _cell(line: str) -> str:
    """A spreadsheet saves empty columns as separators, and may put a cell in quotes."""
    line = tidy(line[: 10 * START_CHARACTERS]).strip()
    bare = _EMPTY_COLUMNS.sub("", line)
    if len(bare) > 1 and bare[0] == bare[-1] == '"' and '"' not in bare[1:-1].replace('""', ""):
        return next(csv.reader([bare]))[0].strip()
    return bare


def _has_columns(line: str) -> bool:
    """In prose, a comma or semicolon is followed by a space, or by a quotation mark that closes."""
    if "\t" in line or _QUOTED_CELLS.fullmatch(line):
        return True
    for separator in re.finditer(r"[,;](?=\S)", line):
        before, after = line[: separator.start()], line[separator.end() :]
        closes_double = after[0] == '"' and before.count('"') % 2 == 1
        closes_single = after[0] == "'" and not after[1:2].isalnum()
        if not (closes_double or closes_single):
            return True
    return False


def new_in(pool: Pool, texts: Iterable[str]) -> list[str]:
    """Letter case and spacing carry nothing, so strings that differ only in those are the same."""
    seen = {canonical(text) for text in pool.starts.values_list("text", flat=True)} if pool.pk else set()
    fresh: dict[str, str] = {}
    for text in texts:
        fresh.setdefault(canonical(text), text)
    return [text for key, text in fresh.items() if key not in seen]


def room_in(pool: Pool) -> int:
    return max(0, POOL_STRINGS - pool.starts.count()) if pool.pk else POOL_STRINGS


@transaction.atomic
def add(pool: Pool, texts: Iterable[str], most: int = POOL_STRINGS) -> int:
    """Returns how many were new, and fitted."""
    if not Pool.objects.select_for_update().filter(pk=pool.pk):
        raise stego.InputError("The pool has been deleted.")
    fresh = new_in(pool, texts)[: min(most, room_in(pool))]
    Start.objects.bulk_create(Start(pool=pool, text=text) for text in fresh)
    return len(fresh)
