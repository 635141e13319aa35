"""A best-of-60 hide, key derivation aside, against float32 torch writing as many characters."""

import itertools
import statistics
from unittest import mock

import torch

import stego
from benchmarks import inputs
from benchmarks.float_lstm import CellBatch, PaperLoop
from benchmarks.measure import one_core, race, table
from stego import envelope
from stego.methods.clls.training.network import EMBEDDING
from stego.methods.selection import CANDIDATES
from stego.readiness import check_device

ROUNDS = 21


def compare(label: str, device: str, with_paper: bool = False) -> list[object]:
    """Ours is the whole of `stego.hide`: compressing, sealing, writing, choosing and the check."""
    symbols = len(stego.load_model("gutenberg").alphabet.characters)
    messages = itertools.cycle(inputs.everyday(ROUNDS))
    keys = envelope.derive(inputs.PASSPHRASE, bytes(envelope.SALT_BYTES))

    def hide() -> stego.Hidden:
        return stego.hide(next(messages), inputs.PASSPHRASE, device=device)

    with mock.patch.object(
        envelope, "derive", lambda _, salt: envelope.Keys(salt, keys.cipher, keys.header_mask, keys.method)
    ):
        # As far as our own candidates run: until a quarter of them have finished.
        length = int(statistics.median(max(c.characters for c in hide().candidates) for _ in range(ROUNDS)))
        cells = CellBatch(symbols, 256, EMBEDDING).to(device)
        seconds = race({"ours": hide, "cells": lambda: cells.write(CANDIDATES, length)}, ROUNDS)
    row = [label, length, 1000 * seconds["ours"], 1000 * seconds["cells"], seconds["cells"] / seconds["ours"]]
    if not with_paper:
        return [*row, "", ""]
    paper = PaperLoop(symbols, 256)
    loop = CANDIDATES * race({"one": lambda: paper.write(length)}, 3)["one"]
    return [*row, 1000 * loop, loop / seconds["ours"]]


def main() -> None:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    with one_core():
        rows = [compare("one core", "cpu", with_paper=True)]
    torch.set_num_threads(threads)
    rows.append(compare(f"{threads} cores", "cpu"))
    if torch.cuda.is_available():
        check_device("cuda")
        rows.append(compare(torch.cuda.get_device_name(), "cuda"))
    columns = ["on", "characters", "ours, ms", "LSTMCell batch, ms", "ratio", "paper's loop (60 × one), ms", "ratio"]
    table("CLLS: best of 60, key derivation aside", columns, rows)


if __name__ == "__main__":
    main()
