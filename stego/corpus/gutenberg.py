"""A book from Project Gutenberg, without the header and the licence that surround it."""

import re

_START = re.compile(r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG|\*END\* ?THE SMALL PRINT", re.IGNORECASE)
_END = re.compile(r"(?:\*\*\* ?)?END OF (?:TH(?:E|IS) )?PROJECT GUTENBERG", re.IGNORECASE)


def without_boilerplate(lines: list[str]) -> list[str]:
    """The lines between the start and end marks of each book in a file. A file without marks is kept whole."""
    kept: list[str] = []
    marked, inside = False, True
    for line in lines:
        if _START.match(line.lstrip()):
            kept = [*kept, ""] if marked else []
            marked, inside = True, True
        elif _END.match(line.lstrip()):
            marked, inside = True, False
        elif inside:
            kept.append(line)
    return kept
