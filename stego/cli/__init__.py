"""The `stego` command. Standard output gets the result alone; all else goes to standard error."""

import os
import sys
from collections.abc import Sequence

from stego.cli.parser import parser
from stego.cli.terminal import say
from stego.errors import StegoError

REFUSED, INTERRUPTED = 1, 130


def main(arguments: Sequence[str] | None = None) -> int:
    call = parser().parse_args(arguments)
    # No float product is computed outside training, and starting a BLAS thread for each core takes time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        call.run(call)
    except StegoError as error:
        say(f"stego: {error}")
        return REFUSED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again at exit
        return REFUSED
    except OSError as error:
        say(f"stego: {error.filename or 'error'}: {error.strerror}.")
        return REFUSED
    except KeyboardInterrupt:
        say("stego: cancelled.")
        return INTERRUPTED
    return 0
