"""STBS as published. The text comes first, and the serial is whatever turns its branches' labels into the payload."""

from dataclasses import replace
from itertools import cycle

from stego import limits
from stego.formats import coder
from stego.formats.v2 import bits, text
from stego.formats.v2.bits import Bits
from stego.methods.base import Coding
from stego.randomness import rng
from stego.store.file import invalid
from stego.writing.growing import Cover, Writer, too_long

DEFAULT_BITS = 4
SHORTEST_SERIAL = 20  # bytes, so that its length tells it from the default mode's
FEWEST_SENTENCES = 3  # for a reveal to recognise the text


def complete(writer: Writer, cover: Cover) -> tuple[Cover, bytes]:
    """The cover with the likeliest sentences added until their labels have room for the payload, and its serial."""
    labels = Bits()
    for step in cover.history():
        labels = _with_labels(writer, labels, step.sentence)
    sentences = cycle(filter(writer.is_usable, writer.engine.likeliest_sentences("")))
    added = 0
    # One sentence more than the payload needs, since a last stop is easily lost.
    is_last = False
    while not is_last:
        is_last = labels.length >= 8 * len(writer.carried) and added + 1 >= FEWEST_SENTENCES
        if (spelling := next(sentences, None)) is None or (added > 1000 and not labels.length):
            raise invalid("diagram, which offers no choice")
        surprise = coder.information(writer.engine.read(None, spelling, [Coding()]).shares[Coding()])
        longer = cover.then(writer.model.display(spelling), None)
        cover = replace(longer, surprise=cover.surprise + surprise, words=cover.words + spelling.count(" ") + 1)
        labels, added = _with_labels(writer, labels, spelling), added + 1
        if cover.characters > limits.COVER_BYTES:
            raise too_long()
    serial = writer.serial + coder.xor(writer.carried, labels.whole_bytes())
    return cover, serial + rng.randbytes(max(0, SHORTEST_SERIAL - len(serial)))


def _with_labels(writer: Writer, labels: Bits, shown: str) -> Bits:
    for sentence in text.sentences(shown):
        shares = writer.engine.read(None, sentence.spelling, [writer.coding]).shares.get(writer.coding)
        if shares is not None:
            labels += writer.whitening.carried(bits.agreed(shares), labels.length)
    return labels
