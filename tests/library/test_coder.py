import numpy as np
import pytest
import torch

from stego.formats import coder


def tables(seed, largest):
    chance = np.random.default_rng(seed)
    while True:
        table = (chance.random(8) ** 8 * largest).astype(np.int64)
        table[chance.integers(8)] += 1
        yield table


@pytest.mark.parametrize("largest", [4, 2**16, 2**29 - 1])
def test_a_delivered_payload_is_read_back_whatever_follows(largest):
    for seed in range(100):
        payload = [bytes(9), b"\xff" * 9, np.random.default_rng(seed).bytes(9)][seed % 3]
        chooser, shares, source = coder.Chooser(coder.payload_stream(payload)), [], tables(seed, largest)
        while not chooser.delivered:
            table = next(source)
            shares.append(coder.share(table, chooser.choose(table)))
        for ending in ([], [(0, 1, 9)] * 40, [(8, 9, 9)] * 40):
            assert coder.Reader([np.array(shares + ending)]).read(9) == payload


def test_compressing_wastes_less_than_two_bytes():
    for seed in range(100):
        used = [table for table, _ in zip(tables(seed, 2**29 - 1), range(50), strict=False)]
        symbols = [np.random.default_rng(seed).choice(np.flatnonzero(table)) for table in used]
        shares = np.array([coder.share(table, symbol) for table, symbol in zip(used, symbols, strict=True)])
        packed = coder.compress(shares)
        chooser = coder.Chooser(coder.compressed_stream(packed))
        assert [chooser.choose(table) for table in used] == symbols
        assert len(packed) < coder.information(shares) / 8 + 2


def test_random_bits_sample_from_the_table():
    table, chooser = np.array([1, 0, 3, 4]), coder.Chooser(coder.payload_stream(np.random.default_rng(0).bytes(4000)))
    counts = np.bincount([chooser.choose(table) for _ in range(16000)], minlength=4)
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
    assert coder.likeliest(torch.tensor([table]), bits).tolist() == [kept]
