"""The `stego` command. Standard output gets the result alone; all else goes to standard error."""

import os
import sys
from collections.abc import Sequence
from typing import TextIO

from stego.cli import outputs
from stego.cli.parser import parser
from stego.cli.terminal import progress, say
from stego.errors import RevealError, StegoError
from stego.progress import announcing_compiles

REFUSED, INTERRUPTED = 1, 130


def main(arguments: Sequence[str] | None = None) -> int:
    if sys.stderr is None:  # it was closed, and print() would then send messages to standard output
        sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115 (open until the process ends)
    call = parser().parse_args(arguments)
    # No float product is computed outside training, and starting a BLAS thread for each core takes time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        outputs.check(call)
        with announcing_compiles(progress(getattr(call, "quiet", False))):
            call.run(call)
    except StegoError as error:
        near = error.near if isinstance(error, RevealError) else None
        return _stop(f"{error}\nIt stops matching the model near: {near}" if near else str(error), REFUSED)
    except BrokenPipeError:
        _silence(sys.stdout)
        _silence(sys.stderr)
        return REFUSED
    except OSError as error:
        _silence(sys.stdout)
        return _stop(f"{error.filename or 'error'}: {error.strerror}.", REFUSED)
    except KeyboardInterrupt:
        return _stop("cancelled.", INTERRUPTED)
    return 0


def _stop(reason: str, status: int) -> int:
    try:
        say(f"stego: {reason}")
    except OSError:
        _silence(sys.stderr)
    return status


def _silence(stream: TextIO | None) -> None:
    """Drop what a stream cannot write, or Python tries again at exit and prints the error."""
    if stream is None:
        return
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
