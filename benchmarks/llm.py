"""The LLM method against float32 `transformers` on one core: speed, fidelity, length and memory.

python -m benchmarks.llm           the real 135M model, which it downloads if need be
python -m benchmarks.llm DEVICE    the CPU against a device such as cuda, on random weights of the same shape
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial

import numpy as np
import torch

import stego
from benchmarks import inputs
from benchmarks.llm_covers import MODEL
from benchmarks.llm_random import random_file
from benchmarks.measure import one_core, race, table
from stego.formats.v2 import prompts
from stego.methods.llm.transformer import STEPS
from stego.store import pretrained, registry

MESSAGES = 5
SIZES = (100, 1000)  # bytes
PEAK = """
import re, sys, stego
stego.install_model(sys.argv[1], sys.argv[2])
hidden = stego.hide("Meet me at the north gate at nine.", sys.argv[3], model=sys.argv[1])
stego.reveal(hidden.text, sys.argv[3], model=sys.argv[1])
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def float_folder(name: str = MODEL) -> str:
    from huggingface_hub import snapshot_download

    source = pretrained.SOURCES[name]
    return snapshot_download(
        source.repository, revision=source.revision, allow_patterns=[*pretrained.FILES, "config.json"]
    )


def float_model(folder: str):
    from transformers import AutoModelForCausalLM

    return AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).requires_grad_(False)


def divergence(model, reference, texts: list[str]) -> float:
    """KL from the float model to ours, in bits per token of these covers."""
    prompt = [prompts.DOCUMENT_TOKEN, *model.tokeniser.encode((prompts.PROMPT + prompts.HEADING_END).encode())]
    nats = []
    for text in texts:
        tokens = model.tokeniser.encode(f" {text}".encode())
        ours = model.transformer.run(len(prompt + tokens)).feed(prompt + tokens, len(tokens))
        p = reference(torch.tensor([prompt + tokens])).logits[0, len(prompt) :].double().log_softmax(-1)
        nats += (p.exp() * (p - torch.tensor(ours / STEPS).log_softmax(-1))).sum(-1).tolist()
    return statistics.mean(nats) / np.log(2)


def step_through(model, tokens: list[int], device: str = "cpu") -> np.ndarray:
    run = model.transformer.run(len(tokens), device)
    return np.vstack([run.feed([token]) for token in tokens])


@torch.inference_mode()
def step_float(reference, tokens: list[int]) -> None:
    """With its key-value cache. It is spared the prompt, the key, compression, tables and the check."""
    from transformers import DynamicCache

    cache = DynamicCache()
    for token in tokens:
        reference(torch.tensor([[token]]), cache=cache, use_cache=True)
    assert cache.get_seq_length() == len(tokens)


def _timed(work) -> tuple[float, object]:
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def speed(model, reference) -> list[str]:
    hide, reveal = (partial(call, passphrase=inputs.PASSPHRASE, model=model) for call in (stego.hide, stego.reveal))
    reveal(hide("Warming up.").text)
    step_float(reference, [0, 1])
    texts, steps, sums = [], 0, np.zeros(4)
    for message in inputs.everyday(MESSAGES):
        hiding, hidden = _timed(partial(hide, message))
        tokens = model.tokeniser.encode(f" {hidden.text}".encode())
        rest = (
            partial(reveal, hidden.text),
            partial(step_through, model, tokens),
            partial(step_float, reference, tokens),
        )
        sums += [hiding, *(_timed(work)[0] for work in rest)]
        texts.append(hidden.text)
        steps += len(tokens)
    hiding, revealing, stepping, baseline = 1000 * sums
    rows = (("a token", stepping, steps), ("a whole hide", hiding, MESSAGES), ("a whole reveal", revealing, MESSAGES))
    table(
        f"{model.name} on one core, everyday messages, CPU time",
        ("", "ours, ms", "float32 transformers, ms", "times as fast"),
        ((name, ours / count, baseline / count, baseline / ours) for name, ours, count in rows),
    )
    return texts


def sizes(model) -> None:
    def row(size: int) -> tuple:
        hiding, hidden = _timed(partial(stego.hide, inputs.random_bytes(size), inputs.PASSPHRASE, model=model))
        revealing, _ = _timed(partial(stego.reveal, hidden.text, inputs.PASSPHRASE, model=model))
        return size, len(hidden.text), hiding, revealing, 1000 * hiding / len(hidden.text)

    columns = ("bytes", "characters", "hide, s", "reveal, s", "hide, ms per character")
    table("Random secrets on one core", columns, map(row, SIZES))


def peak_megabytes(folder: str) -> float:
    with tempfile.TemporaryDirectory() as home:
        call = [sys.executable, "-c", PEAK, MODEL, folder, inputs.PASSPHRASE]
        return int(subprocess.check_output(call, env=os.environ | {"STEGO_HOME": home})) * 1024 / 10**6


def on_device(device: str) -> None:
    model = registry.from_file(random_file())
    tokens = np.random.default_rng(0).integers(0, model.transformer.vocabulary, 200).tolist()

    def one_pass(on: str) -> np.ndarray:
        return model.transformer.run(len(tokens), on).feed(tokens, len(tokens))

    rows, expected = [], one_pass("cpu")
    for on in ("cpu", device):
        runners = {"stepwise": partial(step_through, model, tokens, on), "one pass": partial(one_pass, on)}
        same = all(np.array_equal(runner(), expected) for runner in runners.values())
        rows.append((on, *(1000 * seconds / len(tokens) for seconds in race(runners, rounds=3).values()), same))
    columns = ("device", "stepwise, ms per token", "one pass, ms per token", "the CPU's bits")
    table("Random weights of the 135M shape, 200 tokens, graph capture included", columns, rows)


def main() -> None:
    folder = float_folder()
    model, reference = stego.install_model(MODEL, folder), float_model(folder)
    torch.set_num_threads(1)
    with one_core():
        texts = speed(model, reference)
        sizes(model)
    figures = {
        "KL from the float model, bits per token": divergence(model, reference, texts),
        "peak memory to convert, hide and reveal, MB": peak_megabytes(folder),
    }
    table(MODEL, ("", "measured"), figures.items())


if __name__ == "__main__":
    on_device(sys.argv[1]) if len(sys.argv) > 1 else main()
