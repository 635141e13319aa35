"""secret -> compress -> seal -> candidates -> the best one -> reveal it as a check."""

import time
from collections.abc import Mapping

from stego import arguments, compression, envelope, limits, revealing
from stego.backends import devices
from stego.errors import StegoError
from stego.methods.base import Draft, Model, Options, too_long
from stego.progress import Callback, Reporter
from stego.randomness import chance
from stego.results import Hidden
from stego.store import pretrained, registry
from stego.text.paste import Paste

ATTEMPTS = 3


def hide(
    secret: str | bytes,
    passphrase: str,
    *,
    method: str | None = None,
    model: registry.ModelLike | None = None,
    candidates: int | None = None,
    bits: int | None = None,
    opening: str | None = None,
    optimal: bool = False,
    topic: str | None = None,
    pool: Mapping[str, float] | None = None,
    device: str | None = None,
    progress: Callback | None = None,
) -> Hidden:
    """Hide a secret in generated text. The method is the model's, or else "clls". See docs/library.md."""
    started = time.perf_counter()
    secret = arguments.secret(secret)
    arguments.passphrase(passphrase)
    arguments.method(method)
    arguments.pool(pool)
    arguments.progress(progress)
    options = Options(
        candidates=arguments.optional_count(candidates, "candidates", limits.CANDIDATES),
        bits=bits,
        opening=arguments.optional_text(opening, "opening", limits.OPENING_CHARACTERS),
        optimal=bool(optimal),
        topic=arguments.optional_text(topic, "topic", limits.TOPIC_CHARACTERS),
        pool=pool,
        device=devices.checked(device),
    )
    data = compression.to_bytes(secret)
    writer = _model(method, model, len(data), progress)
    arguments.suit(writer, options, len(data))
    draft = _checked_draft(writer, secret, passphrase, options, Reporter(progress))
    secret_bits = (7 if isinstance(secret, str) and secret.isascii() else 8) * len(data)
    return Hidden(
        text=draft.text,
        serial=draft.serial,
        method=writer.method,
        model=writer.id,
        start=draft.start,
        embedding_rate=secret_bits / (7 * len(draft.text)),
        perplexity=draft.candidates[draft.winner].perplexity,
        seconds=time.perf_counter() - started,
        candidates=draft.candidates,
        winner=draft.winner,
    )


def _model(method: str | None, model: registry.ModelLike | None, size: int, progress: Callback | None) -> Model:
    model = registry.DEFAULTS[method or "clls"] if model is None else model
    if isinstance(model, str) and model in pretrained.SOURCES and method in (None, "llm"):
        arguments.fits("llm", limits.LLM_SECRET_BYTES, size)  # before a download, not after
        return registry.install_model(model, progress=progress)
    return arguments.paired(registry.load_model(model), method)


def _checked_draft(model: Model, secret: str | bytes, passphrase: str, options: Options, report: Reporter) -> Draft:
    kind, body = compression.pack(secret, model.compressor, report)
    report("Deriving the key")
    keys = envelope.derive(passphrase, chance.randbytes(envelope.SALT_BYTES))
    sealed = envelope.seal(keys, kind, body, revealing.binding(model))
    for _ in range(ATTEMPTS):
        draft = devices.or_on_cpu(lambda device: model.write(keys, sealed, options.on(device), report), options.device)
        if len(draft.text.encode()) > limits.COVER_BYTES or len(draft.serial or "") > limits.SERIAL_CHARACTERS:
            raise too_long()
        # On the CPU whatever wrote it, so that a GPU which computes other bits cannot lose a message.
        check = Options(serial=draft.serial, topic=options.topic)
        checking = report.as_stage("Checking the text")
        if revealing.attempt(model, Paste(draft.text), {keys.salt: keys}.get, check, checking) == secret:
            return draft
    raise StegoError("No cover passed its check, so none was given out. Try another opening, model or device.")
