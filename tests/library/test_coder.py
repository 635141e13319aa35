import numpy as np
import pytest

from stego.formats import coder
from stego.formats.v1.envelope import Payload
from stego.formats.v2 import bits as dealing


def tables(seed, largest):
    chance = np.random.default_rng(seed)
    while True:
        table = (chance.random(8) ** 8 * largest).astype(np.int64)
        table[chance.integers(8)] += 1
        yield table


def shares_for(stream, source, bits):
    """Of the symbols that the stream chooses, until they agree on so many bits."""
    chooser, shares = coder.stream(stream), []
    while not shares or coder.agreed_bits(np.array(shares))[1] < bits:
        table = next(source)
        shares.append(coder.share(table, coder.choose(chooser, table)))
    return shares


@pytest.mark.parametrize("largest", [4, 2**16, 2**29 - 1])
def test_a_delivered_payload_is_read_back_whatever_follows(largest):
    for seed in range(100):
        chance = np.random.default_rng(seed)
        payload = [bytes(9), b"\xff" * 9, chance.bytes(9)][seed % 3]
        shares = shares_for(payload + chance.bytes(40), tables(seed, largest), 72)
        for ending in ([], [(0, 1, 9)] * 40, [(8, 9, 9)] * 40):
            assert dealing.agreed(np.array(shares + ending)).whole_bytes()[:9] == payload
            assert Payload([np.array(shares + ending)]).read(9) == payload


@pytest.mark.parametrize("position", [0, 5, 64])
def test_every_variant_carries_the_same_bits_in_other_symbols(position):
    whitening, padded = dealing.Whitening(3), np.random.default_rng(0).bytes(200)
    sentences = [shares_for(whitening.stream(padded, position, variant), tables(0, 999), 50) for variant in range(8)]
    assert len(set(map(tuple, sentences))) == 8
    for shares in sentences:
        carried = whitening.carried(dealing.agreed(np.array(shares)), position)
        assert carried.length >= 47 and carried == dealing.bits_at(padded, position, carried.length)


def test_compressing_wastes_less_than_two_bytes():
    for seed in range(100):
        used = [table for table, _ in zip(tables(seed, 2**29 - 1), range(50), strict=False)]
        symbols = [np.random.default_rng(seed).choice(np.flatnonzero(table)) for table in used]
        shares = np.array([coder.share(table, symbol) for table, symbol in zip(used, symbols, strict=True)])
        packed = coder.compress(shares)
        source = coder.stream(packed)
        assert [coder.choose(source, table) for table in used] == symbols
        assert len(packed) < coder.information(shares) / 8 + 2


def test_random_bits_sample_from_the_table():
    table, source = np.array([1, 0, 3, 4]), coder.stream(np.random.default_rng(0).bytes(4000))
    counts = np.bincount([coder.choose(source, table) for _ in range(16000)], minlength=4)
    assert counts[1] == 0
    assert np.allclose(counts / 16000, table / 8, atol=0.015)


@pytest.mark.parametrize(
    ("table", "bits", "kept"),
    [
        ([5, 9, 5, 0, 1], 1, [1, 1, 0, 0, 0]),
        ([5, 9, 5, 0, 1], 3, [1, 1, 1, 0, 1]),
        ([0, 2, 2, 2, 0], 2, [0, 1, 1, 0, 0]),
        ([0, 0, 7, 0, 0], 2, [0, 0, 1, 0, 0]),
    ],
)
def test_the_papers_coder_keeps_a_power_of_two_and_breaks_ties_by_id(table, bits, kept):
    assert coder.likeliest(np.array(table), bits).tolist() == kept
