"""The command's arguments."""

from argparse import SUPPRESS, ArgumentParser
from pathlib import Path
from typing import Any

from stego.cli import commands
from stego.training import PRESETS

METHODS = ("clls", "stbs", "llm")
PASSPHRASE = "The passphrase comes from --passphrase-file, STEGO_PASSPHRASE or a prompt, never from an argument."


def parser() -> ArgumentParser:
    top = ArgumentParser(prog="stego", description="Hide a secret in ordinary-looking English, and get it back.")
    group = top.add_subparsers(title="commands", required=True, metavar="COMMAND")
    _hide(_command(group, "hide", "write a cover text that holds a secret", commands.hide, PASSPHRASE))
    _reveal(_command(group, "reveal", "get the secret out of a cover text", commands.reveal, PASSPHRASE))
    _train(_command(group, "train", "make a model from a corpus", commands.train))
    _models(_command(group, "models", "list the models, or install a pretrained one", commands.models))
    return top


def _command(group: Any, name: str, summary: str, run: Any, epilog: str | None = None) -> ArgumentParser:
    # No abbreviations: "--passphrase hunter2" must not be taken for --passphrase-file.
    description = f"{summary.capitalize()}."
    command: ArgumentParser = group.add_parser(
        name, help=summary, description=description, epilog=epilog, allow_abbrev=False
    )
    command.set_defaults(run=run)
    command.add_argument("--json", action="store_true", help="print the result and its figures as JSON")
    command.add_argument("-q", "--quiet", action="store_true", help="show no progress")
    return command


def _shared(command: ArgumentParser, what: str) -> None:
    command.add_argument("file", nargs="?", metavar="FILE", help=f"{what} (default: standard input)")
    command.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the result here")
    command.add_argument("--passphrase-file", type=Path, metavar="FILE", help="read the passphrase from here")
    command.add_argument("--passphrase", type=lambda _: command.error(PASSPHRASE), help=SUPPRESS)
    command.add_argument("--method", choices=METHODS)
    command.add_argument("--model", help="a name from 'stego models', or a model file")
    command.add_argument("--topic", help="llm: what the cover is about; the receiver needs it too")
    command.add_argument("--device", help="cpu (default), cuda or cuda:N")


def _hide(command: ArgumentParser) -> None:
    _shared(command, "the secret, text or binary")
    command.add_argument("--candidates", type=int, metavar="N", help="how many covers to choose from")
    command.add_argument("--bits", type=int, metavar="S", help="use the papers' coder, with S bits to a symbol")
    command.add_argument("--opening", metavar="WORDS", help="your own first words")
    command.add_argument("--optimal", action="store_true", help="stbs: the likeliest sentences, and a long serial")


def _reveal(command: ArgumentParser) -> None:
    _shared(command, "the cover text")
    command.add_argument("--serial", help="stbs: the serial number that came with the text")


def _train(command: ArgumentParser) -> None:
    command.add_argument("corpus", nargs="+", help="text files, folders of .txt files, or nltk:NAME")
    command.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the model file to write")
    command.add_argument("--method", choices=METHODS[:2], default="clls")
    command.add_argument("--preset", choices=list(PRESETS), default="default", help="clls: size and hyperparameters")
    command.add_argument("--epochs", type=int, metavar="N", help="clls: in place of the preset's")
    command.add_argument("--name", help="default: the file's")
    command.add_argument("--device", help="cpu or cuda (default: a GPU if there is one)")


def _models(command: ArgumentParser) -> None:
    command.add_argument("action", nargs="?", choices=("list", "show", "install"), default="list")
    command.add_argument("model", nargs="?", help="a name, or for 'show' a model file too")
    command.add_argument("--folder", type=Path, help="install from the files in this folder, without a download")
    command.set_defaults(fail=command.error)
