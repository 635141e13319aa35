"""pasted text -> guesses -> open -> decompress -> secret. Only a tag that verifies lets anything out."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from stego import arguments, compression, envelope, limits, registry
from stego.engine import devices
from stego.errors import ModelMissingError, NotACoverError, RevealError
from stego.methods.base import Model, Options
from stego.progress import Callback, Reporter
from stego.results import Revealed
from stego.text.paste import Paste

Models = registry.ModelLike | Iterable[registry.ModelLike] | None
KeySource = Callable[[bytes], envelope.Keys | None]


def reveal(
    text: str,
    passphrase: str,
    *,
    serial: str | None = None,
    topic: str | None = None,
    method: str | None = None,
    model: Models = None,
    device: str | None = None,
    progress: Callback | None = None,
) -> str | bytes:
    """The secret, as it went in. Without `model`, every installed one is tried. See docs/library.md."""
    return reveal_details(
        text, passphrase, serial=serial, topic=topic, method=method, model=model, device=device, progress=progress
    ).secret


def reveal_details(
    text: str,
    passphrase: str,
    *,
    serial: str | None = None,
    topic: str | None = None,
    method: str | None = None,
    model: Models = None,
    device: str | None = None,
    progress: Callback | None = None,
) -> Revealed:
    """`reveal`, with the method and the model that wrote the text."""
    started = time.perf_counter()
    arguments.paste(text)
    arguments.passphrase(passphrase)
    arguments.method(method)
    options = Options(
        serial=arguments.optional_text(serial, "serial", 2 * limits.SERIAL_CHARACTERS),  # room for line breaks
        topic=arguments.optional_text(topic, "topic", limits.TOPIC_CHARACTERS),
        device=devices.checked(device),
    )
    expected = method or ("stbs" if options.serial else "llm" if options.topic else None)
    paste, report = Paste(text), Reporter(progress)
    keys_for = _key_source(passphrase, report)
    tried = []
    for reader in _likeliest_first(_models(model, expected, method), paste):
        work = partial(_attempt_on, reader, paste, keys_for, options, report)
        if (secret := devices.or_on_cpu(work, options.device)) is not None:
            return Revealed(secret, reader.method, reader.id, time.perf_counter() - started)
        tried.append(reader)
    raise _explanation(tried, paste, options, expected)


def binding(model: Model) -> bytes:
    """What an envelope is bound to: another compressor would turn the same body into a wrong secret."""
    return f"{model.id} {model.compressor.id}".encode()


def attempt(model: Model, paste: Paste, keys_for: KeySource, options: Options, report: Reporter) -> str | bytes | None:
    """The secret under one model, or None. A salt for which there are no keys uses up a turn all the same."""
    report("Reading the text")
    salts: set[bytes] = set()
    for guess in model.guesses(paste, options, report):
        salts.add(guess.salt)
        if len(salts) > limits.KEY_DERIVATIONS:
            break
        keys = keys_for(guess.salt)
        if keys and (opened := envelope.unseal(keys, partial(guess.read, keys), binding(model))):
            return compression.unpack(*opened, model.compressor, report)
    return None


def _attempt_on(
    model: Model, paste: Paste, keys_for: KeySource, options: Options, report: Reporter, device: str
) -> str | bytes | None:
    return attempt(model, paste, keys_for, options.on(device), report)


def _key_source(passphrase: str, report: Reporter) -> KeySource:
    derived: dict[bytes, envelope.Keys] = {}

    def keys_for(salt: bytes) -> envelope.Keys:
        if salt not in derived:
            report("Trying the passphrase", len(derived) / limits.KEY_DERIVATIONS)
            derived[salt] = envelope.derive(passphrase, salt)
        return derived[salt]

    return keys_for


def _models(given: Models, expected: str | None, method: str | None) -> Iterator[Model]:
    if given is None:
        return registry.installed(expected, method)
    several = given if isinstance(given, Iterable) and not isinstance(given, str | os.PathLike) else [given]
    return (model for model in map(registry.load_model, several) if method in (None, model.method))


def _likeliest_first(models: Iterator[Model], paste: Paste) -> Iterator[Model]:
    doubtful = []
    for model in models:
        if model.resembles(paste):
            yield model
        else:
            doubtful.append(model)
    yield from doubtful


def _explanation(tried: list[Model], paste: Paste, options: Options, expected: str | None) -> Exception:
    lacking = [info.name for info in registry.list_models() if not info.installed]
    if expected == "llm" and lacking and not any(model.method == "llm" for model in tried):
        return ModelMissingError(registry.missing(lacking[0]), field="model")
    findings = [finding for model in tried if (finding := model.diagnose(paste, options.on(devices.CPU)))]
    error: RevealError = NotACoverError(
        "No model here wrote this text. Check that it is the right one, and ask the sender which model they used.",
        field="text",
    )
    if findings:
        error = max(findings, key=lambda finding: finding.tokens).error
    if lacking and error.field in ("text", "topic") and expected in (None, "llm"):
        hint = f"If the sender used {' or '.join(lacking)}, install that first: 'stego models install {lacking[0]}'."
        return type(error)(f"{error} {hint}", field=error.field)
    return error
