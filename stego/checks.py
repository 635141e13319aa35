"""What can be refused without loading a model, for a program that queues its work."""

from typing import Any

from stego import arguments, limits
from stego.formats.packing import to_bytes
from stego.formats.v2.envelope import MOST_OVERHEAD
from stego.keys import Key, as_key
from stego.methods import list_methods
from stego.options import Options


def check_hide(secret: str | bytes, passphrase: str | Key, *, method: str | None = None, **options: Any) -> None:
    """Raise what `hide` would raise for these arguments, as far as that can be told at once."""
    size = len(to_bytes(arguments.secret(secret)))
    as_key(passphrase).check_strength()
    Options(**options).check_for(arguments.method(method) or list_methods()[0], size)


def check_write(payload: bytes, *, method: str | None = None, **options: Any) -> None:
    """Likewise for `sealed.write`."""
    size = len(arguments.payload(payload)) - MOST_OVERHEAD
    info, checked = arguments.method(method) or list_methods()[0], Options(**options)
    checked.check_for(info, size)
    checked.candidate_count(info, len(payload))


def check_reveal(text: str, passphrase: str | Key, *, serial: str | None = None, topic: str | None = None) -> None:
    """Likewise for `reveal`."""
    check_find(text, serial=serial, topic=topic)
    as_key(passphrase)


def check_find(text: str, *, serial: str | None = None, topic: str | None = None) -> None:
    """Likewise for `sealed.find`."""
    arguments.paste(text)
    arguments.serials(serial)
    arguments.optional_text(topic, "topic", limits.TOPIC_CHARACTERS)
