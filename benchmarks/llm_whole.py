"""Whole LLM hides and reveals of everyday messages with the 135M model, key derivation included.

python -m benchmarks.llm_whole transformers    on one core, in CPU time, against stepping through the same tokens
python -m benchmarks.llm_whole subtext         on two cores, by the clock, against subtext-codec with the same model
"""

import sys
import time
from functools import partial

import numpy as np
import torch

import stego
from benchmarks import inputs
from benchmarks.llm import float_folder, float_model, step_float
from benchmarks.llm_covers import MODEL
from benchmarks.measure import on_cores, table

MESSAGES = 20
SUBTEXT_MESSAGES = 4  # each takes it many seconds
SUBTEXT_PROMPT = "To a friend, about the weekend:"


def timed(clock, work, *arguments):
    started = clock()
    result = work(*arguments)
    return clock() - started, result


def ours(model, message: str, clock) -> tuple[float, float, str]:
    hiding, hidden = timed(clock, partial(stego.hide, message, inputs.PASSPHRASE, model=model))
    revealing, secret = timed(clock, partial(stego.reveal, hidden.text, inputs.PASSPHRASE, model=model))
    assert secret == message
    return hiding, revealing, hidden.text


def show(title: str, other: str, seconds: list[tuple[float, ...]]) -> None:
    """Each message's row is our hide and reveal, and then the other's."""
    own, theirs = np.hsplit(1000 * np.array(seconds), 2)
    rows = (
        (name, mine.mean(), its.mean(), its.sum() / mine.sum(), (its / mine).min())
        for name, mine, its in zip(("a hide", "a reveal"), own.T, theirs.T, strict=True)
    )
    table(f"{title}, {len(seconds)} messages", ("", "ours, ms", f"{other}, ms", "times as fast", "at worst"), rows)


def against_transformers(model, folder: str) -> None:
    reference, seconds = float_model(folder), []
    torch.set_num_threads(1)
    with on_cores(1):
        step_float(reference, [0, 1])
        for message in inputs.everyday(MESSAGES):
            hiding, revealing, cover = ours(model, message, time.process_time)
            stepping, _ = timed(time.process_time, step_float, reference, model.tokeniser.encode(f" {cover}".encode()))
            seconds.append((hiding, revealing, stepping, stepping))
    show("One core, CPU time", "float32 transformers", seconds)


def against_subtext(model, folder: str) -> None:
    import subtext_codec as codec

    tokeniser, reference = codec.load_model_and_tokenizer(folder, "cpu", "float32")
    config, seconds = codec.CodecConfig(folder, "cpu", SUBTEXT_PROMPT), []
    torch.set_num_threads(2)
    with on_cores(2):
        for message in inputs.everyday(SUBTEXT_MESSAGES):
            hiding, revealing, _ = ours(model, message, time.perf_counter)
            encode = partial(codec.encode_data_to_text, message.encode(), config, reference, tokeniser)
            encoding, (text, key) = timed(time.perf_counter, encode)
            decode = partial(codec.decode_text_to_data, text, key, SUBTEXT_PROMPT, reference, tokeniser, "cpu")
            decoding, secret = timed(time.perf_counter, decode)
            assert secret == message.encode()
            seconds.append((hiding, revealing, encoding, decoding))
    show("Two cores, by the clock", "subtext-codec", seconds)


def main(names: list[str]) -> None:
    folder = float_folder()
    model = stego.install_model(MODEL, folder)
    ours(model, "Warming up.", time.perf_counter)
    comparisons = {"transformers": against_transformers, "subtext": against_subtext}
    for name in names or comparisons:
        comparisons[name](model, folder)


if __name__ == "__main__":
    main(sys.argv[1:])
