"""The command's arguments."""

from argparse import SUPPRESS, ArgumentParser
from pathlib import Path
from typing import Any

from stego.cli import commands, converting, research
from stego.methods import METHODS
from stego.training import PRESETS

PASSPHRASE = "The passphrase comes from --passphrase-file, STEGO_PASSPHRASE or a prompt, never from an argument."


def parser() -> ArgumentParser:
    top = ArgumentParser(prog="stego", description="Hide a secret in ordinary-looking English, and get it back.")
    group = top.add_subparsers(title="commands", required=True, metavar="COMMAND")
    _hide(_command(group, "hide", "write a cover text that holds a secret", commands.hide, PASSPHRASE))
    _rewrite(_command(group, "rewrite", "change one sentence of a cover; needs no passphrase", commands.rewrite))
    _reveal(_command(group, "reveal", "get every secret out of a text", commands.reveal, PASSPHRASE))
    _contacts(_command(group, "contacts", "keep your identity and other people's cards", commands.contacts))
    _train(_command(group, "train", "make a model from a corpus", commands.train))
    _models(_command(group, "models", "list the models, or install or convert a pretrained one", commands.models))
    research.dataset_arguments(_command(group, "dataset", "write seeded covers and controls", research.dataset))
    research.evaluate_arguments(_command(group, "evaluate", "run detectors on covers and controls", research.evaluate))
    return top


def _command(group: Any, name: str, summary: str, run: Any, epilog: str | None = None) -> ArgumentParser:
    # No abbreviations: "--passphrase hunter2" must not be taken for --passphrase-file.
    description = f"{summary.capitalize()}."
    command: ArgumentParser = group.add_parser(
        name, help=summary, description=description, epilog=epilog, allow_abbrev=False
    )
    command.set_defaults(run=run, fail=command.error)
    command.add_argument("--json", action="store_true", help="print the result and its figures as JSON")
    command.add_argument("-q", "--quiet", action="store_true", help="show no progress")
    return command


def _files(command: ArgumentParser, what: str) -> None:
    command.add_argument("file", nargs="?", metavar="FILE", help=f"{what} (default: standard input)")
    command.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the result here")
    command.add_argument("--model", help="a name from 'stego models', or a model file")
    command.add_argument("--device", help="cpu (default), cuda or cuda:N")


def _passphrase(command: ArgumentParser) -> Any:
    """Returns the group that any other kind of key joins."""
    command.add_argument("--passphrase", type=lambda _: command.error(PASSPHRASE), help=SUPPRESS)
    key = command.add_mutually_exclusive_group()
    key.add_argument("--passphrase-file", type=Path, metavar="FILE", help="read the passphrase from here")
    return key


def _shared(command: ArgumentParser, what: str, contact_option: str) -> None:
    _files(command, what)
    key = _passphrase(command)
    key.add_argument(contact_option, dest="contact", metavar="NAME", help="a contact, in place of a passphrase")
    command.add_argument("--method", choices=list(METHODS))


def _hide(command: ArgumentParser) -> None:
    _shared(command, "the secret, text or binary", "--to")
    command.add_argument("--with-name", action="store_true", help="hide the file's name along with it")
    command.add_argument("--candidates", type=int, metavar="N", help="how many covers to choose from")
    command.add_argument("--bits", type=int, metavar="S", help="use the papers' coder, with S bits to a symbol")
    command.add_argument("--opening", metavar="WORDS", help="your own first words")
    command.add_argument("--reply-to", metavar="MESSAGE", help="the message that the cover should begin by answering")
    command.add_argument("--topic", help="llm: what the cover is about")
    command.add_argument("--part-length", type=int, metavar="N", help="cut it into parts this long: 160 for SMS")
    command.add_argument("--optimal", action="store_true", help="stbs: the likeliest sentences, and a long serial")


def _reveal(command: ArgumentParser) -> None:
    _shared(command, "the cover text", "--from")
    command.add_argument("--serial", help="stbs: the serial number that came with the text")
    command.add_argument("--topic", help="llm: the topic of a cover in format 1")
    command.add_argument("--number", type=int, metavar="N", help="of several secrets, give only this one")


def _rewrite(command: ArgumentParser) -> None:
    _files(command, "the result of 'stego hide --json'")
    command.add_argument("-s", "--sentence", type=int, metavar="N", help="counted from 1 (default: list them all)")
    choice = command.add_mutually_exclusive_group()
    choice.add_argument("--text", help="your own sentence, or one that was offered (default: any of the model's)")
    choice.add_argument("--offer", action="store_true", help="list sentences that could stand there")


def _contacts(command: ArgumentParser) -> None:
    command.epilog = "They are kept in your data folder, or in the folder that STEGO_CONTACTS names."
    group = command.add_subparsers(title="actions", dest="action", metavar="ACTION")

    def action(name: str, summary: str, epilog: str | None = None) -> ArgumentParser:
        made = group.add_parser(name, help=summary, description=summary, epilog=epilog, allow_abbrev=False)
        # Without a default of its own, so that --json also counts before the action.
        made.add_argument("--json", action="store_true", default=SUPPRESS, help="print the result as JSON")
        return made

    action("list", "show each contact's name and card (the default)")
    action("card", "show your card, and make your identity if you have none")
    add = action("add", "add a contact")
    add.add_argument("name", metavar="NAME")
    add.add_argument("card", metavar="CARD", help="their card, or its link")
    add.add_argument("--replace", action="store_true", help="accept a new card for a known name")
    action("check", "show the words to compare with a contact").add_argument("name", metavar="NAME")
    action("remove", "forget a contact").add_argument("name", metavar="NAME")
    backup = action("backup", "save your identity and contacts under a passphrase", PASSPHRASE)
    backup.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the backup here")
    backup.add_argument("--replace", action="store_true", help="write over a file that is already there")
    _passphrase(backup)
    restore = action("restore", "read a backup from this command or from the site", PASSPHRASE)
    restore.add_argument("file", nargs="?", metavar="FILE", help="the backup (default: standard input)")
    restore.add_argument("--replace", action="store_true", help="let it replace another identity or a changed card")
    _passphrase(restore)


def _train(command: ArgumentParser) -> None:
    command.add_argument("corpus", nargs="+", help="text files, a chat's export, folders of .txt files, or nltk:NAME")
    command.add_argument("--speaker", metavar="NAME", help="in a chat: whose messages to learn from; '*' for everyone")
    command.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the model file to write")
    command.add_argument("--method", choices=[name for name, info in METHODS.items() if info.trainable], default="clls")
    command.add_argument("--preset", choices=list(PRESETS), default="default", help="clls: size and hyperparameters")
    command.add_argument("--epochs", type=int, metavar="N", help="clls: in place of the preset's")
    command.add_argument("--name", help="default: the file's")
    command.add_argument("--device", help="cpu or cuda (default: a GPU if there is one)")


def _models(command: ArgumentParser) -> None:
    command.add_argument("action", nargs="?", choices=("list", "show", "install", "convert"), default="list")
    command.add_argument("model", nargs="?", help="a name, or for 'show' a model file too")
    command.add_argument("--folder", type=Path, help="install from the files in this folder, without a download")
    converting.add_options(command)
