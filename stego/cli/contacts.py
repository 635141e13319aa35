"""What each action of `stego contacts` does."""

import contextlib
import json
from argparse import Namespace
from collections.abc import Iterator

from stego.cli import terminal
from stego.errors import InputError, StegoError
from stego.formats.v2 import backup as backups
from stego.keys import Contact
from stego.keys.book import Book, no_identity, write_private

REPLACEABLE = ("card_changed", "other_identity", "damaged_book")


def run(call: Namespace) -> None:
    actions = {"card": card, "add": add, "remove": remove, "check": check, "backup": backup, "restore": restore}
    actions.get(call.action, show_all)(Book(), call)


def show_all(book: Book, call: Namespace) -> None:
    contacts = book.contacts()
    width = max(map(len, contacts), default=0)
    rows = "".join(f"{name:<{width}}  {contact.card}\n" for name, contact in contacts.items())
    _show([_fields(name, contact) for name, contact in contacts.items()], rows, call)
    if not contacts and not call.json:
        terminal.say("No contacts yet. 'stego contacts card' shows your card, and 'stego contacts add' takes theirs.")


def card(book: Book, call: Namespace) -> None:
    identity = book.identity()
    if identity is None:
        identity = book.create_identity()
        _say_identity_is_new(book)
    _show({"card": identity.card}, f"{identity.card}\n", call)


def add(book: Book, call: Namespace) -> None:
    is_first = book.identity() is None
    with _offering_to_replace():
        contact = book.add(call.name, call.card, replace=call.replace)
    if is_first:
        _say_identity_is_new(book)
        terminal.say("They need your card too: 'stego contacts card' shows it.")
    _show_check_words(call.name, contact, call)


def check(book: Book, call: Namespace) -> None:
    _show_check_words(call.name, book.contact(call.name), call)


def remove(book: Book, call: Namespace) -> None:
    contact = book.remove(call.name)
    _show(_fields(call.name, contact), "", call)
    terminal.say(f"Removed {call.name}. To read their messages again, add their card: {contact.card}")


def backup(book: Book, call: Namespace) -> None:
    if book.identity() is None:  # before asking for a passphrase
        raise no_identity()
    output = call.output
    if output and output.is_file() and not call.replace:  # it may be the only copy of another identity
        raise InputError(f"{output} already exists. Name another file, or add --replace.", field="output")
    text = book.backup(terminal.passphrase(call.passphrase_file, confirm=True))
    result = (json.dumps({"backup": text}) if call.json else text) + "\n"
    if output and (output.is_file() or not output.exists()):
        write_private(output, result.encode())
    else:  # a pipe or a device
        terminal.write(result, output)


def restore(book: Book, call: Namespace) -> None:
    text = terminal.read_text(call.file, backups.LONGEST, "backup", "Paste the backup")
    backups.checked(text)  # before asking for a passphrase
    passphrase = terminal.passphrase(call.passphrase_file, confirm=False)
    with _offering_to_replace():
        identity = book.restore(text, passphrase, replace=call.replace)
    count = len(book.contacts())
    _show({"card": identity.card, "contacts": count}, f"{identity.card}\n", call)
    terminal.say(f"Restored the identity with this card. It has {count} contact{'s' * (count != 1)}.")


@contextlib.contextmanager
def _offering_to_replace() -> Iterator[None]:
    try:
        yield
    except StegoError as error:
        if error.code in REPLACEABLE:
            raise StegoError(f"{error} To go ahead, add --replace.", field=error.field, code=error.code) from None
        raise


def _say_identity_is_new(book: Book) -> None:
    terminal.say(f"Made your identity, in {book.file}. Nothing else opens your messages: run 'stego contacts backup'.")


def _show_check_words(name: str, contact: Contact, call: Namespace) -> None:
    _show(_fields(name, contact), f"{contact.check_words}\n", call)
    if not call.json:
        terminal.say(f"Compare these check words with {name}, in person or by voice. If theirs differ, do not write.")


def _fields(name: str, contact: Contact) -> dict[str, str]:
    return {"name": name, "card": contact.card, "check_words": contact.check_words}


def _show(value: object, text: str, call: Namespace) -> None:
    if call.json or text:
        terminal.write(json.dumps(value) + "\n" if call.json else text)
