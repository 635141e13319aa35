"""Reading and writing for the command. Data moves as bytes, so a console's encoding cannot change it."""

import getpass
import os
import re
import shutil
import sys
from pathlib import Path

from stego import limits
from stego.corpus.encodings import decode_text
from stego.errors import InputError, LimitError
from stego.progress import Callback, Progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_CLEAR_LINE = "\r\x1b[K"


def harmless(text: str) -> str:
    """Control characters spelled out, so that a terminal shows them and does not obey them."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text.replace("\r\n", "\n"))


def say(message: str) -> None:
    print(_CLEAR_LINE * sys.stderr.isatty() + harmless(message), file=sys.stderr, flush=True)


def read(file: str | Path | None, limit: int, prompt: str = "") -> bytes:
    """One byte more than the limit at most, so that an endless input is refused at once."""
    if file not in (None, "-"):
        if not os.path.exists(file):  # noqa: PTH110 (Path.exists raises on a name that is too long)
            raise InputError(f"There is no file {str(file)!r}. Name a file, or pipe the text in.")
        with Path(file).open("rb") as source:
            return source.read(limit + 1)
    if sys.stdin is None:
        raise InputError("Standard input is closed. Name a file, or pipe the text in.")
    if not sys.stdin.isatty():
        return sys.stdin.buffer.read(limit + 1)
    say(f"{prompt}, then press Enter and {'Ctrl-Z' if os.name == 'nt' else 'Ctrl-D'}:")
    return sys.stdin.buffer.read(limit + 1).removesuffix(b"\n").removesuffix(b"\r")


def read_text(file: str | Path | None, limit: int, what: str, prompt: str = "") -> str:
    room = 4 * limit  # the limit is on the text, and a file may spend four bytes on a character
    data = read(file, room, prompt)
    if len(data) > room:
        raise LimitError(f"The {what} is far over the limit of {limit:,} characters.")
    try:
        return decode_text(data)
    except InputError as error:
        raise InputError(f"Cannot read the {what}. {error}") from None


def passphrase(file: Path | None, confirm: bool) -> str:
    if file:
        return read_text(file, limits.PASSPHRASE_CHARACTERS, "passphrase")
    if "STEGO_PASSPHRASE" in os.environ:
        return os.environ["STEGO_PASSPHRASE"]
    if not any(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        raise InputError("There is no terminal to ask for a passphrase. Set STEGO_PASSPHRASE or use --passphrase-file.")
    try:
        typed = getpass.getpass("Passphrase: ")
        if confirm and getpass.getpass("Again: ") != typed:
            raise InputError("The two passphrases differ. Try again.")
    except EOFError:
        return ""
    return typed


def write(result: str | bytes, output: Path | None = None, private: bool = True) -> None:
    """Exactly to a file or a pipe. A terminal gets text that it cannot mistake for commands.

    A new file is its owner's alone. `private` makes one that already exists so too.
    """
    data = result.encode("utf-8", "surrogatepass") if isinstance(result, str) else result
    if sys.stderr.isatty():
        print(end=_CLEAR_LINE, file=sys.stderr, flush=True)
    if output:
        if private and output.is_file():
            output.chmod(0o600)
        with open(output, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(data)
    elif sys.stdout is None:  # a command whose main result went to a file
        return
    elif not sys.stdout.isatty():
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    elif isinstance(result, bytes):
        raise InputError(f"The secret is a file of {len(data):,} bytes. Save it with --output FILE.")
    else:
        shown = harmless(result).removesuffix("\n")
        print(shown.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))


def progress(quiet: bool) -> Callback | None:
    """One line that a terminal redraws. A log gets only epochs and downloads, which take long."""
    last_stage = ""

    def show(progress: Progress) -> None:
        nonlocal last_stage
        if progress.loss is not None:
            say("\n  ".join((progress.detail, *progress.texts)))
        elif sys.stderr.isatty():
            line = f"{progress.stage} {progress.fraction:.0%} {progress.detail}"[
                : shutil.get_terminal_size().columns - 1
            ]
            print(_CLEAR_LINE + harmless(line), end="", file=sys.stderr, flush=True)
        elif progress.detail and progress.stage != last_stage:
            say(f"{progress.stage}: {progress.detail}")
        last_stage = progress.stage

    return None if quiet else show
