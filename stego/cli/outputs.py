"""Checks on where a command's result will go, made before any work is done."""

import os
import stat
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from stego.errors import InputError

INPUTS_GIVEN_AS_TEXT = ("file", "model", "corpus")  # every Path among the arguments is an input too


def check(call: Namespace) -> None:
    output: Path | None = getattr(call, "output", None)
    if output is None:
        if sys.stdout is None:
            raise InputError("Standard output is closed, so the result would be lost.", field="output")
        return
    target = _regular_file(output)
    if target is None:
        return
    for source in map(_regular_file, _inputs(call)):
        if source is not None and os.path.samestat(source, target):
            raise InputError(f"{output} is also an input, and would be lost. Name another output.", field="output")


def _inputs(call: Namespace) -> Iterator[str | Path | int]:
    from stego.keys.book import Book

    yield Book().file  # it holds the only copy of a private key
    yield 0  # standard input, which a shell may have opened on a file
    for name, value in vars(call).items():
        if name != "output" and value and (name in INPUTS_GIVEN_AS_TEXT or isinstance(value, Path)):
            yield from value if isinstance(value, list) else [value]


def _regular_file(file: str | Path | int) -> os.stat_result | None:
    """Links are followed, so that every name of a file gives the same answer."""
    try:
        status = os.stat(file)  # noqa: PTH116 (it may be a file descriptor)
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None
