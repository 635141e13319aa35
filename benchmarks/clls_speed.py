"""A default hide, key derivation aside, against float32 torch writing as many characters in the same batches."""

import itertools
import statistics
from unittest import mock

import torch

import stego
from benchmarks import inputs
from benchmarks.float_lstm import CellBatch, PaperLoop
from benchmarks.measure import one_core, race, table
from stego.formats import argon2id
from stego.methods.clls.engine import CllsEngine
from stego.methods.clls.training.network import EMBEDDING
from stego.readiness import check_device
from stego.store import registry

ROUNDS = 21

Batches = list[tuple[int, int]]  # for each round of the search: how many sentences it wrote, and their mean length


def batches_of_a_hide(message: str, device: str) -> Batches:
    """Sentences that never ended are left out, which favours the baseline."""
    batches, write = [], CllsEngine.write

    def counting(*arguments: object) -> list:
        written = write(*arguments)
        if lengths := [len(sentence.spelling) for sentence in written if sentence]:
            batches.append((len(lengths), round(statistics.mean(lengths))))
        return written

    with mock.patch.object(CllsEngine, "write", counting):
        stego.hide(message, inputs.PASSPHRASE, device=device)
    return batches


def characters(batches: Batches) -> int:
    return sum(lanes * length for lanes, length in batches)


def compare(label: str, device: str, with_paper: bool = False) -> list[object]:
    """Ours is the whole of `stego.hide`: compressing, sealing, writing, choosing and the check."""
    model = stego.load_model(registry.default_model("clls"))
    symbols, units = len(model.alphabet.characters), model.file.setting("units", int)
    messages = itertools.cycle(inputs.everyday(ROUNDS))
    cells = CellBatch(symbols, units, EMBEDDING).to(device)

    with mock.patch.object(argon2id, "stretch", lambda _passphrase, _salt, length: bytes(length)):
        hides = sorted((batches_of_a_hide(next(messages), device) for _ in range(ROUNDS)), key=characters)
        median = hides[len(hides) // 2]
        runners = {
            "ours": lambda: stego.hide(next(messages), inputs.PASSPHRASE, device=device),
            "cells": lambda: [cells.write(lanes, length) for lanes, length in median],
        }
        ours, batched = race(runners, ROUNDS).values()
    row = [label, characters(median), 1000 * ours, 1000 * batched, batched / ours]
    if not with_paper:
        return [*row, "", ""]
    # The paper writes one candidate after another, so one is timed and stands for all.
    paper, length = PaperLoop(symbols, units), sum(length for _, length in median)
    loop = race({"one": lambda: paper.write(length)}, min(3, ROUNDS))["one"] * characters(median) / length
    return [*row, 1000 * loop, loop / ours]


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
    columns = ["on", "characters written", "ours, ms", "LSTMCell batch, ms", "ratio", "paper's loop, ms", "ratio"]
    table("CLLS: a default hide, key derivation aside", columns, rows)


if __name__ == "__main__":
    main()
