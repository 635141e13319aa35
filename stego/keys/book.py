"""The address book: one identity and its contacts' cards, in a file that only its owner can read."""

import contextlib
import os
import tempfile
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from stego.errors import InputError, StegoError
from stego.formats.v2 import backup
from stego.formats.v2.backup import Contents
from stego.keys.contact import Contact, Identity
from stego.keys.passphrase import Passphrase

LONGEST_NAME = 60


class Book:
    """Every call reads the file afresh, and every change holds a lock, so several programs can share one book."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        # Not the site's folder: an operator's copy of the site should not hold their own private key.
        self.folder = Path(folder or os.environ.get("STEGO_CONTACTS") or user_data_path("stego")).expanduser()
        self.file = self.folder / "contacts.json"

    def identity(self) -> Identity | None:
        contents = self._read()
        return Identity(contents.identity) if contents else None

    def create_identity(self) -> Identity:
        """The one that is there, if there is one."""
        with self._changing() as contents:
            return Identity(contents.identity)

    def contacts(self) -> dict[str, Contact]:
        contents = self._read()
        return _contacts(contents) if contents else {}

    def contact(self, name: str) -> Contact:
        contacts = self.contacts()
        known = _known_name(name, contacts)
        if known is None:
            raise _unknown(name)
        return contacts[known]

    def add(self, name: str, card: str, *, replace: bool = False) -> Contact:
        name = _checked_name(name)
        with self._changing() as contents:
            contact = Identity(contents.identity).contact(card)
            name = _known_name(name, contents.cards) or name
            owners = [other for other, known in contents.cards.items() if known == contact.card]
            if owners and name not in owners:
                raise InputError(f"You already have this card, as {owners[0]!r}.", field="card", code="known_card")
            if contents.cards.get(name, contact.card) != contact.card and not replace:
                raise _changed(name)
            contents.cards[name] = contact.card
        return contact

    def remove(self, name: str) -> Contact:
        with self._changing() as contents:
            known = _known_name(name, contents.cards)
            if known is None:
                raise _unknown(name)
            return Identity(contents.identity).contact(contents.cards.pop(known))

    def backup(self, passphrase: str) -> str:
        contents, key = self._read(), Passphrase(passphrase)
        if contents is None:
            raise no_identity()
        key.check_strength()
        return backup.seal(contents, lambda salt: key.derive(salt)[0].secret)

    def restore(self, text: str, passphrase: str, *, replace: bool = False) -> Identity:
        """A backup of this identity adds its contacts. With `replace`, the backup wins wherever the two differ."""
        key = Passphrase(passphrase)
        try:
            saved = _normalised(backup.unseal(text, lambda salt: key.derive(salt)[0].secret))
        except InputError as error:
            raise backup.damaged() if error.field == "card" else error from None
        with self._lock():
            try:
                present = self._read()
            except StegoError:
                if not replace:
                    raise
                present = None
            write_private(self.file, _merged(present, saved, replace).to_json())
        return Identity(saved.identity)

    def _read(self) -> Contents | None:
        try:
            return _normalised(Contents.from_json(self.file.read_bytes()))
        except FileNotFoundError:
            return None
        except (ValueError, InputError):
            message = f"The address book {self.file} is damaged, and was left as it is. Restore a backup over it."
            raise StegoError(message, code="damaged_book") from None

    def _lock(self) -> FileLock:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.folder / "contacts.lock", mode=0o600)

    @contextlib.contextmanager
    def _changing(self) -> Iterator[Contents]:
        """Saves what the block leaves, unless it raises. The first change makes the identity."""
        with self._lock():
            contents = self._read() or Contents(Identity.generate().private_bytes, {})
            yield contents
            write_private(self.file, contents.to_json())


def write_private(path: Path, data: bytes) -> None:
    """Whole or not at all, and readable by its owner alone from the first byte."""
    target = path.resolve()  # a link stays a link
    try:
        descriptor, partial = tempfile.mkstemp(dir=target.parent, prefix=f"{target.name}.", suffix=".partial")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)
            Path(partial).replace(target)
        finally:
            Path(partial).unlink(missing_ok=True)
    except OSError as error:
        raise StegoError(f"Cannot write {path}: {error.strerror}. Nothing was changed.", code="storage") from None


def no_identity() -> InputError:
    message = "You have no identity yet. Make one with 'stego contacts card', or restore a backup."
    return InputError(message, field="identity", code="no_identity")


def _contacts(contents: Contents) -> dict[str, Contact]:
    identity = Identity(contents.identity)
    return {name: identity.contact(contents.cards[name]) for name in sorted(contents.cards, key=_folded)}


def _normalised(contents: Contents) -> Contents:
    """With every card checked, and spelled in the one way that lets cards be compared."""
    return Contents(contents.identity, {name: contact.card for name, contact in _contacts(contents).items()})


def _merged(present: Contents | None, saved: Contents, replace: bool) -> Contents:
    if present is None:
        return saved
    if Identity(present.identity).card != Identity(saved.identity).card:
        if replace:
            return saved
        message = (
            "The backup holds another identity. Restoring it would drop the present one and its contacts, "
            "and nothing else opens their messages. Back that up first."
        )
        raise InputError(message, field="backup", code="other_identity")
    cards = dict(present.cards)
    for name, card in saved.cards.items():
        known = _known_name(name, present.cards) or name
        if cards.get(known, card) != card and not replace:
            raise _changed(known)
        cards[known] = card
    return Contents(saved.identity, cards)


def _checked_name(typed: object) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split()) if isinstance(typed, str) else ""
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(sign) in ("Cc", "Cs") for sign in name):
        message = f"A contact's name has 1 to {LONGEST_NAME} characters, and no control character."
        raise InputError(message, field="name", code="invalid_name")
    return name


def _known_name(name: str, names: dict[str, str] | dict[str, Contact]) -> str | None:
    """Whatever its case, so that a new card for "ana" cannot slip in beside "Ana" without a warning."""
    return name if name in names else next((known for known in names if _folded(known) == _folded(name)), None)


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _unknown(name: str) -> InputError:
    message = f"You have no contact named {name!r}. 'stego contacts' lists them."
    return InputError(message, field="name", code="unknown_contact")


def _changed(name: str) -> InputError:
    message = (
        f"You have another card for {name!r}. They may have a new identity, or someone may be posing as them: "
        "ask them, in person or by voice. Their past messages open only with the card that you have now."
    )
    return InputError(message, field="card", code="card_changed")
