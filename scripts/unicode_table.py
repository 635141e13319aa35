"""Write the browser's table of the characters that Unicode 3.2 has. Python carries that version's data.

python scripts/unicode_table.py > static/sealing/format/unicode-3.2.js
"""

import sys
from itertools import groupby
from unicodedata import ucd_3_2_0

RANGES_PER_LINE = 5


def assigned_ranges() -> list[tuple[int, int]]:
    runs = groupby(range(sys.maxunicode + 1), lambda point: ucd_3_2_0.category(chr(point)) != "Cn")
    assigned = [list(run) for is_assigned, run in runs if is_assigned]
    return [(run[0], run[-1]) for run in assigned]


def main() -> None:
    entries = [f"[{first:#x}, {last:#x}]," for first, last in assigned_ranges()]
    print("// The first and last code point of each range that Unicode 3.2 assigns.")
    print("// Written by scripts/unicode_table.py.\n")
    print("export const ASSIGNED = [")
    for at in range(0, len(entries), RANGES_PER_LINE):
        print(" ", *entries[at : at + RANGES_PER_LINE])
    print("];")


if __name__ == "__main__":
    main()
