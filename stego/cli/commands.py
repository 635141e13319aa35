"""What each subcommand does."""

import base64
import contextlib
import dataclasses
import json
from argparse import Namespace
from typing import Any

import stego
from stego import limits, training
from stego.cli import terminal


def hide(call: Namespace) -> None:
    data = terminal.read(call.file, limits.SECRET_BYTES, "Type the secret")
    secret: str | bytes = data
    with contextlib.suppress(UnicodeDecodeError):  # the same bytes come back either way, but a page can show text
        secret = data.decode()
    hidden = stego.hide(
        secret,
        terminal.passphrase(call.passphrase_file, confirm=True),
        progress=terminal.progress(call.quiet),
        **_options(call, "candidates", "bits", "opening", "optimal"),
    )
    terminal.write(_json(dataclasses.asdict(hidden)) if call.json else hidden.text + "\n", call.output, private=False)
    if hidden.serial and not call.json:
        terminal.say(f"Serial number: {hidden.serial}")


def reveal(call: Namespace) -> None:
    revealed = stego.reveal_details(
        terminal.read_text(call.file, limits.PASTE_BYTES, "text", "Paste the cover text"),
        terminal.passphrase(call.passphrase_file, confirm=False),
        progress=terminal.progress(call.quiet),
        **_options(call, "serial"),
    )
    fields = dataclasses.asdict(revealed)
    if isinstance(revealed.secret, bytes):
        fields |= {"secret": None, "secret_base64": base64.b64encode(revealed.secret).decode()}
    terminal.write(_json(fields) if call.json else revealed.secret, call.output)


def train(call: Namespace) -> None:
    options = {name: getattr(call, name) for name in ("method", "preset", "epochs", "name", "device")}
    corpus = training.read_corpus(call.corpus)
    _describe(training.train(corpus, call.output, progress=terminal.progress(call.quiet), **options), call.json)


def models(call: Namespace) -> None:
    if (call.action == "list") != (call.model is None):
        call.fail("'show' and 'install' take a model, and 'list' takes none")
    if call.action == "show":
        _describe(stego.load_model(call.model), call.json)
    elif call.action == "install":
        _describe(stego.install_model(call.model, call.folder, terminal.progress(call.quiet)), call.json)
    elif call.json:
        terminal.write(_json([dataclasses.asdict(info) for info in stego.list_models()]))
    else:
        terminal.write("".join(map(_row, stego.list_models())))


def _options(call: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(call, name) for name in ("method", "model", "topic", "device", *names)}


def _json(value: object) -> str:
    return json.dumps(value) + "\n"


def _row(info: "stego.ModelInfo") -> str:
    state = "installed" if info.installed else "to download"
    return f"{info.name:<13} {info.method:<5} {info.size / 10**6:6.1f} MB {state:<12} {info.summary}\n"


def _describe(model: "stego.Model", as_json: bool) -> None:
    fields = {"name": model.name, "method": model.method, "id": model.id, "size": model.size, **model.about}
    lines = (f"{name}: {value}\n" for name, value in fields.items() if value not in (None, ""))
    terminal.write(_json(fields) if as_json else "".join(lines))
