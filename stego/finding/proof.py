"""The writer's check: the receiver's own search, with the payload in place of the key."""

from collections.abc import Iterable

from stego.backends import devices
from stego.finding import agenda
from stego.finding.paste import Paste
from stego.finding.v2.search import PayloadReading, Search
from stego.finding.v2.tree import Tree
from stego.formats import serials
from stego.formats.v2.envelope import HEAD_BYTES
from stego.methods.base import Model
from stego.progress import Reporter

# The rest of a reveal's effort is left for the other models, and for the chat around the cover.
MOST_SALTS = 8


def would_be_found(model: Model, texts: Iterable[str], serial: str | None, payload: bytes, report: Reporter) -> bool:
    """On the CPU whatever wrote the text, so that a GPU which computes other bits cannot lose a message."""
    tree, given = Tree(model, devices.CPU, report), serials.parse(serial) if serial else []
    return all(_is_found(Paste(text, derivation_seconds=0.0), tree, given, payload) for text in texts)


def _is_found(paste: Paste, tree: Tree, serials: list[bytes], payload: bytes) -> bool:
    heads = set()
    for reading in agenda.Agenda(paste.effort).run(Search(paste, tree, serials, may_mend=False).start()):
        assert isinstance(reading, PayloadReading)
        if reading.payload.startswith(payload):
            return True
        heads.add(reading.head)
        if len(heads) > MOST_SALTS:
            break
        if reading.head == payload[:HEAD_BYTES]:
            reading.size = len(payload)
    return False
