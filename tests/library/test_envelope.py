import zlib

import numpy as np
import pytest

import stego
from stego import compression, envelope
from stego.formats.packing import Kind
from stego.progress import Reporter
from tests.library.support import MESSAGE, cheap_keys  # noqa: F401

pytestmark = pytest.mark.usefixtures("cheap_keys")


def opened(keys, sealed, binding=b"model"):
    return envelope.unseal(keys, lambda count: sealed[:count], binding)


@pytest.mark.parametrize(("length", "overhead"), [(0, 17), (127, 17), (128, 18), (2047, 18), (2048, 19)])
def test_overhead(length, overhead):
    keys = envelope.derive("p", bytes(8))
    sealed = envelope.seal(keys, Kind.TEXT_MODELLED, bytes(length), b"model")
    assert len(keys.salt + sealed) == length + overhead
    assert opened(keys, sealed + b"and more") == (Kind.TEXT_MODELLED, bytes(length))


def test_any_changed_bit_another_key_or_another_model_is_refused():
    keys = envelope.derive("p", bytes(8))
    sealed = envelope.seal(keys, Kind.BYTES_RAW, b"secret", b"model")
    for bit in range(8 * len(sealed)):
        assert opened(keys, (int.from_bytes(sealed) ^ 1 << bit).to_bytes(len(sealed))) is None
    assert opened(envelope.derive("q", bytes(8)), sealed) is None
    assert opened(keys, sealed, b"other") is None


def test_no_bit_of_a_sealed_message_is_fixed():
    sealed = [envelope.seal(envelope.derive("p", n.to_bytes(8)), Kind.TEXT_RAW, b"same", b"") for n in range(1000)]
    ones = np.unpackbits(np.array([list(message) for message in sealed], np.uint8), axis=1).mean(0)
    assert ones.min() > 0.43 and ones.max() < 0.57


@pytest.mark.parametrize(
    ("secret", "kind"),
    [(MESSAGE, Kind.TEXT_MODELLED), (bytes(range(128, 140)) * 50, Kind.BYTES_DEFLATED), (b"\xff\x01", Kind.BYTES_RAW)],
)
def test_the_shortest_form_is_taken(secret, kind):
    assert compression.pack(secret, stego.load_model("gutenberg").compressor, Reporter())[0] is kind


def test_a_bomb_is_refused():
    bomb = zlib.compress(bytes(10**7), 9, compression.RAW_DEFLATE)
    with pytest.raises(stego.RevealError, match="no valid secret"):
        compression.unpack(Kind.BYTES_DEFLATED, bomb, stego.load_model("gutenberg").compressor, Reporter())
