"""Hiding and revealing in two halves, so that whoever runs the models never sees a secret or a key.

the sender:    seal ──payload──▶ write         the model's side
the receiver:  verdict ◀──payloads── find, and then unseal
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Unpack

from stego import arguments, hiding, revealing, sealing
from stego.backends import devices
from stego.errors import InputError, RevealError
from stego.finding.agenda import Reading
from stego.finding.v2.search import PayloadReading
from stego.formats.v2 import envelope
from stego.keys import Key, as_key
from stego.options import Options
from stego.progress import Callback, Reporter
from stego.results import Draft, Hidden, Secrets
from stego.store import registry

MOST_QUESTIONS = 400  # in vain, since the last payload that opened


class Verdict(NamedTuple):
    """What the key's holder says of some bytes. It tells nothing of the secret that its cover's length does not."""

    size: int = 0  # of the whole payload, as far as the bytes tell, if they begin one under the key
    opened: bool = False


def seal(secret: str | bytes, passphrase: str | Key) -> bytes:
    key = as_key(passphrase)
    key.check_strength()
    return sealing.seal(arguments.secret(secret), key)


def write(
    payload: bytes,
    *,
    method: str | None = None,
    model: registry.ModelLike | None = None,
    device: str | None = None,
    progress: Callback | None = None,
    **options: Any,
) -> Hidden:
    """`hide` for a secret that is already sealed. Its embedding rate counts the payload's bits.

    A few payloads leave a model no usable first sentence. That raises the code "no_cover": seal the secret again.
    """
    arguments.progress(progress)
    draft = Draft(arguments.payload(payload).hex(), 8 * len(payload), Options(**options))
    writer = hiding.chosen_model(method, model, draft.options, len(payload) - envelope.MOST_OVERHEAD, progress)
    if hidden := hiding.compose(writer, draft, devices.checked(device), Reporter(progress)):
        return hidden
    raise hiding.no_cover()


def find(text: str, ask: Callable[[bytes], Verdict], **keywords: Unpack[revealing.Keywords]) -> Secrets:
    """`reveal_all` with the key elsewhere. `ask` gets likely payloads, and each `secret` is one that opened.

    Format 1 cannot be read without the key. A cover in it is reported with the code "format_1".
    """
    return revealing.search(text, lambda _report: _Asker(ask).open, None, **keywords)


def judge(passphrase: str | Key) -> Callable[[bytes], Verdict]:
    """The `ask` of someone who has this key."""
    opener = sealing.Opener(as_key(passphrase), Reporter())

    def verdict(payload: bytes) -> Verdict:
        size, message = opener.try_payload(payload)
        return Verdict(size, message is not None)

    return verdict


def unseal(payload: bytes, passphrase: str | Key) -> str | bytes:
    _, message = sealing.Opener(as_key(passphrase), Reporter()).try_payload(arguments.payload(payload))
    if message is None:
        raise RevealError("This payload does not open with that key.", field="passphrase", code="wrong_key")
    return message.secret


class _Asker:
    """Asks no more than it must, since each question is a round trip."""

    def __init__(self, ask: Callable[[bytes], Verdict]) -> None:
        self._ask = ask
        self._verdicts: dict[bytes, Verdict] = {}  # by payload, or by head where that is not the key's
        self._in_vain = 0

    def open(self, reading: Reading) -> sealing.Message | None:
        if not isinstance(reading, PayloadReading):
            return None
        payload, head = reading.payload, reading.head
        verdict = self._verdicts.get(head) or self._verdicts.get(payload) or self._new_verdict(head, payload)
        reading.size = verdict.size
        if not verdict.opened:
            return None
        self._in_vain = 0
        return sealing.Message(payload[: verdict.size], payload[: verdict.size])

    def _new_verdict(self, head: bytes, payload: bytes) -> Verdict:
        if self._in_vain >= MOST_QUESTIONS:
            return Verdict()
        self._in_vain += 1
        verdict = self._ask(payload)
        is_possible = verdict.size == 0 or envelope.SMALLEST <= verdict.size <= envelope.LARGEST
        if not is_possible or (verdict.opened and not 0 < verdict.size <= len(payload)):
            raise InputError("The verdict on a payload gives a size that it cannot have.", field="verdict")
        self._verdicts[payload if verdict.size else head] = verdict
        return verdict
