"""Many texts in one pass through the transformer, on seeded random weights."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

import stego
from benchmarks.llm_random import random_file
from harness import wait_for
from stego.backends import devices
from stego.methods.llm import passes
from stego.methods.llm.attention import PAGE
from stego.store import registry
from tests.library.support import PASSPHRASE, cheap_keys  # noqa: F401

TOKENS = np.random.default_rng(0).integers(0, 2048, 200).tolist()
PROMPTS = [tuple(TOKENS[:70]), tuple(TOKENS[70 : 70 + PAGE]), (5,)]
needs_gpu = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no CUDA device.")]
on_every_device = pytest.mark.parametrize("device", ["cpu", "torch:cpu", pytest.param("cuda", marks=needs_gpu)])


@pytest.fixture(scope="module")
def file():
    """Heads of 48 do not fill the cache's rows, and four to a group need both of attention's tiles."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # on a busy machine its threads spin for each other
    yield random_file(2, 16, 4, 128, 2048, head_dim=48)
    torch.set_num_threads(threads)


@pytest.fixture
def model(file):
    return registry.from_file(file)


def watch(model, device, threads):
    """Returns the list that gains each pass's feeds. The first pass lasts until all the threads have asked."""
    batcher, seen = model.transformer.run(1, device)._runner.batcher, []
    serve = batcher._serve

    def serve_and_note(feeds):
        if not seen:
            wait_for(lambda: len(batcher._waiting) == threads)
        seen.append(feeds)
        return serve(feeds)

    batcher._serve = serve_and_note
    return seen


@on_every_device
@pytest.mark.parametrize("prompts", [PROMPTS[:1] * 5, PROMPTS * 4], ids=["one prompt", "three prompts"])
def test_texts_that_share_their_passes_get_the_bits_that_each_gets_alone(model, monkeypatch, device, prompts):
    def text(number):
        return TOKENS[100 + number : 130 + 3 * number]

    def read_and_step(number):
        predictor, tokens = model.predictor(device), text(number)
        start = len(tokens) - 1 - number % 5
        rows = [predictor.logits(prompts[number], tokens[:start], wanted=start + 1)]  # from the prompt's last token
        rows += [predictor.logits(prompts[number], tokens[: end + 1]) for end in range(start, len(tokens))]
        return np.vstack(rows)

    alone = [
        model.transformer.run(200).feed([*prompt, *text(number)], len(text(number)) + 1)
        for number, prompt in enumerate(prompts)
    ]
    for prompt in prompts:
        model.predictor(device).logits(prompt, [1])
    monkeypatch.setattr(devices, "threads", lambda: 3)
    seen = watch(model, device, len(prompts))
    with ThreadPoolExecutor(len(prompts)) as threads:
        together = list(threads.map(read_and_step, range(len(prompts))))
    assert all(map(np.array_equal, together, alone))
    assert max(map(len, seen)) > 1


@on_every_device
def test_runs_share_a_prompts_pages_and_never_change_them(model, device):
    prompt = model.transformer.run(200, device)
    prompt.feed(PROMPTS[0], wanted=0)
    before = prompt.snapshot()
    follower = model.transformer.run(200, device)
    follower.follow(prompt)
    follower.feed(TOKENS[100:110])
    assert [own is theirs for own, theirs in zip(follower._pages, prompt._pages, strict=True)] == [True, True, False]
    follower.length = 3
    expected = model.transformer.run(200).feed([*PROMPTS[0][:3], *TOKENS[100:180]])
    assert np.array_equal(follower.feed(TOKENS[100:180]), expected)
    assert np.array_equal(prompt.snapshot(), before)


@on_every_device
def test_a_snapshot_is_the_same_on_every_device(model, device):
    here, there, restored = (model.transformer.run(200, on) for on in ("cpu", device, device))
    for run in (here, there):
        run.feed(PROMPTS[0], wanted=0)
    assert np.array_equal(there.snapshot(), here.snapshot())
    restored.restore(here.snapshot())
    assert np.array_equal(restored.feed([7]), here.feed([7]))


def test_torch_keeps_int8_weights_and_its_steps_and_pages_outlive_a_run(model):
    for _ in range(20):
        run = model.transformer.run(200, "torch:cpu")
        run.feed([7])
    runner = run._runner
    assert runner._tensors.head.weights.dtype == torch.int8
    assert runner._step.cache_info().misses == 1
    assert runner._store.shape[2] == 16


def test_a_long_text_goes_in_small_blocks_while_another_waits(model):
    seen = watch(model, "cpu", 2)
    with ThreadPoolExecutor(2) as threads:
        threads.submit(model.transformer.run(200).feed, [7])
        wait_for(model.transformer.run(1)._runner.batcher.is_shared)
        threads.submit(model.transformer.run(200).feed, TOKENS).result()
    sizes = [len(feed.tokens) for feeds in seen for feed in feeds]
    assert sizes[:2] == [1, passes.CpuRunner.shared_block_tokens]
    assert max(sizes) == passes.CpuRunner.pass_tokens  # once it is alone


@pytest.mark.usefixtures("cheap_keys")
def test_one_hide_is_cancelled_and_the_others_of_its_batch_go_on():
    model, all_writing = registry.from_file(random_file(2, 4, 2, 576, 2048)), threading.Barrier(3)

    def hide(secret):
        reports = []

        def progress(report):
            if report.stage == "Writing candidates" and not reports:
                reports.append(all_writing.wait(60))
            elif reports and secret == "cancelled":
                raise InterruptedError

        return stego.hide(secret, PASSPHRASE, model=model, progress=progress).text

    with ThreadPoolExecutor(3) as threads:
        one, cancelled, two = (threads.submit(hide, secret) for secret in ("one", "cancelled", "two"))
        assert isinstance(cancelled.exception(), InterruptedError)
        revealed = threads.map(lambda cover: stego.reveal(cover.result(), PASSPHRASE, model=model), (one, two))
        assert list(revealed) == ["one", "two"]


def test_the_kernel_that_is_compiled_without_a_model_is_the_one_that_models_use(model):
    model.transformer.run(1).feed([7])
    assert len(passes._forward.signatures) == 1
