"""What each subcommand does."""

import base64
import contextlib
import dataclasses
import json
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import stego
from stego import limits, training
from stego.cli import converting, terminal

LARGEST_RESULT = 8 * limits.COVER_BYTES  # a hide's JSON holds its text three times, with escapes


def hide(call: Namespace) -> None:
    contact = _contact(call)
    hidden = stego.hide(
        _secret(call),
        contact or terminal.passphrase(call.passphrase_file, confirm=True),
        progress=terminal.progress(call.quiet),
        **_options(call, "candidates", "bits", "opening", "optimal", "reply_to", "part_length"),
    )
    _show_cover(hidden, call)


def rewrite(call: Namespace) -> None:
    """Sentences are counted from 1 here."""
    try:
        values = json.loads(terminal.read(call.file, LARGEST_RESULT, "Paste the result of 'stego hide --json'"))
    except (ValueError, RecursionError):
        raise stego.InputError("This is not JSON. Give the result of 'stego hide --json'.") from None
    hidden = stego.Hidden.from_dict(values)
    options = {"model": call.model, "device": call.device, "progress": terminal.progress(call.quiet)}
    if call.sentence is None:
        if call.text is not None or call.offer:
            call.fail("say which --sentence")
        _show_numbered(hidden.sentences, call)
    elif call.sentence < 1:
        call.fail("sentences are counted from 1")
    elif call.offer:
        _show_numbered(stego.alternatives(hidden, call.sentence - 1, **options), call)
    else:
        _show_cover(stego.rewrite(hidden, call.sentence - 1, call.text, **options), call)


def reveal(call: Namespace) -> None:
    contact = _contact(call)
    secrets = stego.reveal_all(
        terminal.read_text(call.file, limits.PASTE_BYTES, "text", "Paste the cover text"),
        contact or terminal.passphrase(call.passphrase_file, confirm=False),
        progress=terminal.progress(call.quiet),
        **_options(call, "serial"),
    )
    found = list(secrets)
    if call.number is not None:
        if not 1 <= call.number <= len(found):
            raise stego.InputError(f"The text holds {len(found)} secret{'s' * (len(found) > 1)}. Choose among them.")
        found = [found[call.number - 1]]
    if call.json:
        terminal.write("".join(_json(_fields(revealed)) for revealed in found), call.output)
    elif len(found) == 1:
        _introduce(found[0], call.contact)
        terminal.write(found[0].secret, call.output)
    else:
        listed = (_listed(each, f"{number} of {len(found)}", call.contact) for number, each in enumerate(found, 1))
        terminal.write("\n".join(listed), call.output)
        terminal.say(f"The text holds {len(found)} secrets. To get one alone, byte for byte, add --number N.")
    if slips := [f"{received!r} as {read!r}" for each in found for received, read in each.mended]:
        terminal.say(f"The text was mended by reading {', '.join(slips)}.")
    if secrets.unopened:
        terminal.say(f"Another part of the text gave no secret. {secrets.unopened}")


def contacts(call: Namespace) -> None:
    from stego.cli.contacts import run  # it loads the ciphers, which --help should not wait for

    run(call)


def train(call: Namespace) -> None:
    options = {name: getattr(call, name) for name in ("method", "preset", "epochs", "name", "device")}
    try:
        corpus = training.read_corpus(call.corpus, call.speaker)
    except stego.SpeakerNeededError as error:
        raise stego.CorpusError(f"{error} Give --speaker NAME, or --speaker '*' for everyone.") from None
    _describe(training.train(corpus, call.output, progress=terminal.progress(call.quiet), **options), call.json)


def models(call: Namespace) -> None:
    if (call.action == "list") != (call.model is None):
        call.fail("'show', 'install' and 'convert' take a model, and 'list' takes none")
    converting.check_options(call)
    if call.action == "show":
        _describe(stego.load_model(call.model), call.json)
    elif call.action == "install":
        _describe(stego.install_model(call.model, call.folder, terminal.progress(call.quiet)), call.json)
    elif call.action == "convert":
        _describe(converting.convert(call), call.json)
    elif call.json:
        terminal.write(_json([dataclasses.asdict(info) for info in stego.list_models()]))
    else:
        terminal.write("".join(map(_row, stego.list_models())))


def _contact(call: Namespace) -> "stego.Contact | None":
    from stego.keys.book import Book

    return None if call.contact is None else Book().contact(call.contact)


def _secret(call: Namespace) -> str | bytes:
    if call.with_name and call.file in (None, "-"):
        call.fail("--with-name needs a FILE")
    data = terminal.read(call.file, limits.SECRET_BYTES, "Type the secret")
    if call.with_name:
        return stego.NamedFile(data, Path(call.file).name)
    with contextlib.suppress(UnicodeDecodeError):  # the same bytes come back either way, but a page can show text
        return data.decode()
    return data


def _options(call: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(call, name) for name in ("method", "model", "topic", "device", *names)}


def _show_cover(hidden: stego.Hidden, call: Namespace) -> None:
    """With a blank line between its parts."""
    result = _json(hidden.as_dict()) if call.json else "\n\n".join(hidden.parts) + "\n"
    terminal.write(result, call.output, private=call.json)  # the JSON holds the message that was replied to
    if hidden.serial and not call.json:
        terminal.say(f"Serial number: {hidden.serial}")


def _show_numbered(sentences: Sequence[str], call: Namespace) -> None:
    lines = (f"{number:>3}  {sentence}\n" for number, sentence in enumerate(sentences, 1))
    terminal.write(_json(sentences) if call.json else "".join(lines), call.output, private=False)


def _fields(revealed: stego.Revealed) -> dict[str, Any]:
    fields = dataclasses.asdict(revealed)
    if isinstance(revealed.secret, bytes):
        fields |= {"secret": None, "secret_base64": base64.b64encode(revealed.secret).decode()}
    if isinstance(revealed.secret, stego.NamedFile):
        fields["name"] = revealed.secret.name
    return fields


def _introduce(revealed: stego.Revealed, contact: str | None) -> None:
    if contact is not None:
        terminal.say(f"From {_writer(revealed, contact)}.")
    if isinstance(revealed.secret, stego.NamedFile):  # only said: the sender must not choose where it is saved
        terminal.say(f"Its sender named the file {revealed.secret.name!r}.")


def _writer(revealed: stego.Revealed, contact: str) -> str:
    return f"you, to {contact}" if revealed.is_mine else contact


def _listed(revealed: stego.Revealed, place: str, contact: str | None) -> str:
    secret = revealed.secret
    if isinstance(secret, bytes):
        name = f", named {secret.name!r}" if isinstance(secret, stego.NamedFile) else ""
        secret = f"(a file of {len(secret):,} bytes{name})"
    secret = secret.rstrip("\n")
    if contact is not None:
        place += f", from {_writer(revealed, contact)}"
        # Indented, so that a secret cannot imitate a heading and put words in the other person's mouth.
        secret = "\n".join(f"  {line}" for line in secret.splitlines())
    return f"--- Secret {place}{', in quoted text' * revealed.quoted} ---\n{secret}\n"


def _json(value: object) -> str:
    return json.dumps(value) + "\n"


def _row(info: "stego.ModelInfo") -> str:
    state = "installed" if info.installed else "to download"
    return f"{info.name:<13} {info.method:<5} {info.size / 10**6:6.1f} MB {state:<12} {info.summary}\n"


def _describe(model: "stego.Model", as_json: bool) -> None:
    fields = {"name": model.name, "method": model.method, "id": model.id, "size": model.size, **model.about}
    lines = (f"{name}: {value}\n" for name, value in fields.items() if value not in (None, ""))
    terminal.write(_json(fields) if as_json else "".join(lines))
