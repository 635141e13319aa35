"""pasted text -> guesses -> open -> decompress -> secret. Only a tag that verifies lets anything out."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from stego import arguments, compression, envelope, limits
from stego.backends import devices
from stego.errors import ModelMissingError, NotACoverError, RevealError
from stego.methods.base import Likeness, Model, Options
from stego.progress import Callback, Reporter
from stego.results import Revealed
from stego.store import registry
from stego.text.paste import MOST_BEGINS, Paste

GLANCED_BEGINS = 3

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
    arguments.progress(progress)
    options = Options(
        serial=arguments.serial(serial),
        topic=arguments.optional_text(topic, "topic", limits.TOPIC_CHARACTERS),
        device=devices.checked(device),
    )
    expected = method or expected_method(options.serial, options.topic)
    paste, report = Paste(text), Reporter(progress)
    keys_for = _key_source(passphrase, report)
    suspects, recognised = [], False
    for reader, likeness in _likeliest_first(_models(model, expected, method), paste):
        work = partial(_attempt_on, reader, paste, keys_for, options, report)
        if (secret := devices.or_on_cpu(work, options.device)) is not None:
            return Revealed(secret, reader.method, reader.id, time.perf_counter() - started)
        if not recognised or likeness is Likeness.STRONG or reader.method == expected:
            suspects.append(reader)
        if likeness is Likeness.STRONG:
            recognised, paste.most_begins = True, GLANCED_BEGINS
    paste.most_begins = MOST_BEGINS
    raise _explanation(suspects, paste, options, expected, recognised)


def expected_method(serial: str | None, topic: str | None) -> str | None:
    """The method whose models should be tried first."""
    return "stbs" if serial else "llm" if topic else None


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
    if isinstance(given, str | os.PathLike) or not isinstance(given, Iterable):
        return iter([arguments.paired(registry.load_model(given), method)])
    return (model for model in map(registry.load_model, given) if method in (None, model.method))


def _likeliest_first(models: Iterator[Model], paste: Paste) -> Iterator[tuple[Model, Likeness]]:
    unlike = []
    for model in models:
        if (likeness := model.likeness(paste)) is Likeness.NONE:
            unlike.append((model, likeness))
        else:
            yield model, likeness
    yield from unlike


def _explanation(
    tried: list[Model], paste: Paste, options: Options, expected: str | None, recognised: bool
) -> Exception:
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
    if lacking and not recognised and expected in (None, "llm"):
        hint = f"Or the sender used the llm method. {registry.missing(lacking[0])}"
        return type(error)(f"{error} {hint}", field=error.field)
    return error
