"""pasted text -> readings -> open -> secrets. Only a tag that verifies lets anything out."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypedDict, Unpack

from stego import arguments, limits
from stego.backends import devices
from stego.errors import ModelMissingError, SeveralSecretsError, StegoError
from stego.finding import diagnosis
from stego.finding.agenda import Reading
from stego.finding.finder import Clues, Finder
from stego.hiding import check_method
from stego.keys import Key, Passphrase, as_key
from stego.methods import METHODS, expected_method
from stego.methods.base import Model
from stego.progress import Callback, Reporter
from stego.results import Revealed, Secrets
from stego.sealing import Message, Opener
from stego.store import registry

Models = registry.ModelLike | Iterable[registry.ModelLike] | None


class Keywords(TypedDict, total=False):
    """What every reveal takes. docs/library.md explains them."""

    serial: str | None
    topic: str | None
    method: str | None
    model: Models
    device: str | None
    progress: Callback | None


def reveal(text: str, passphrase: str | Key, **keywords: Unpack[Keywords]) -> str | bytes:
    """The secret, as it went in. See docs/library.md."""
    return reveal_details(text, passphrase, **keywords).secret


def reveal_details(text: str, passphrase: str | Key, **keywords: Unpack[Keywords]) -> Revealed:
    """The only secret, or the only one outside quoted text, with the method and the model that wrote its cover."""
    found = reveal_all(text, passphrase, **keywords)
    if found.unopened and all(revealed.quoted for revealed in found):
        raise found.unopened  # the new cover did not open, and the old secret must not pass for it
    meant = [revealed for revealed in found if not revealed.quoted] or found
    if len({revealed.secret for revealed in meant}) > 1:
        message = f"The text holds {len(found)} secrets. Use stego.reveal_all to get them all, or give one cover alone."
        raise SeveralSecretsError(message, field="text")
    return meant[0]


def reveal_all(text: str, passphrase: str | Key, **keywords: Unpack[Keywords]) -> Secrets:
    """Every secret that the key opens, in the order of the paste. Raises RevealError if there is none."""
    arguments.paste(text)
    key = as_key(passphrase)
    return search(text, lambda report: Opener(key, report).open, key, **keywords)


def search(
    text: str,
    new_opener: Callable[[Reporter], Callable[[Reading], Message | None]],
    key: Key | None,
    *,
    serial: str | None = None,
    topic: str | None = None,
    method: str | None = None,
    model: Models = None,
    device: str | None = None,
    progress: Callback | None = None,
) -> Secrets:
    """Offers the paste's readings to an opener. Without a passphrase at hand, format 1 can only be recognised."""
    started = time.perf_counter()
    arguments.paste(text)
    serials = arguments.serials(serial)
    arguments.method(method)
    arguments.progress(progress)
    topic = arguments.optional_text(topic, "topic", limits.TOPIC_CHARACTERS)
    expected, report = method or expected_method(serial, topic), Reporter(progress)
    kind = type(key) if key else Passphrase  # a key that is elsewhere may be the slow kind
    remaining, tried = _models(model, expected, method), list[Model]()

    def models() -> Iterator[Model]:
        yield from list(tried)  # again, if the GPU ran out of memory
        for each in remaining:
            tried.append(each)
            yield each

    def attempt(device: str) -> Secrets:
        finder, try_key = (
            Finder(text, Clues(serials, topic, device), kind, isinstance(key, Passphrase), report),
            new_opener(report),
        )
        found: dict[bytes, tuple[int, Revealed]] = {}  # by message, since a thread may quote one many times
        for reading in finder.readings(models()):
            if message := try_key(reading):
                finder.claim(reading)
                new = _revealed(message, reading, time.perf_counter() - started)
                place, old = found.get(message.identity, (reading.place, new))
                found[message.identity] = min(place, reading.place), replace(old, quoted=old.quoted and new.quoted)
        secrets = Secrets(revealed for _, revealed in sorted(found.values(), key=lambda pair: pair[0]))
        secrets.unopened = finder.explanation()
        if not secrets:
            raise secrets.unopened or _unknown_text(expected, tried)
        return secrets

    return devices.or_on_cpu(attempt, devices.checked(device))


def _models(given: Models, expected: str | None, method: str | None) -> Iterator[Model]:
    if given is None:
        return registry.installed(expected, method)
    if isinstance(given, str | os.PathLike) or not isinstance(given, Iterable):
        model = registry.load_model(given)
        check_method(model, method)
        return iter([model])
    return (model for model in map(registry.load_model, given) if method in (None, model.method))


def _revealed(message: Message, reading: Reading, seconds: float) -> Revealed:
    model = reading.model
    return Revealed(
        message.secret, model.method, model.id, seconds, reading.cover, reading.quoted, message.is_mine, reading.mended
    )


def _unknown_text(expected: str | None, tried: list[Model]) -> StegoError:
    """A model is blamed only where the receiver has pointed to its method, and has none of that method."""
    if expected and all(model.method != expected for model in tried):
        default = METHODS[expected].default_model
        if not any(info.installed for info in registry.list_models() if info.name == default):
            return ModelMissingError(registry.missing(default), field="model")
    return diagnosis.not_a_cover()
