"""Requests from many threads, served together."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import wait_for
from stego.backends import devices
from stego.backends.batcher import Batcher


class Doubler:
    """Its first batch lasts until it is released, so that others can gather meanwhile."""

    def __init__(self, capacity=10, fault=None):
        self.batches, self.release, self.fault = [], threading.Event(), fault
        self.batcher = Batcher(self.serve, capacity)

    def serve(self, numbers):
        self.batches.append(list(numbers))
        assert self.release.wait(60)
        if self.fault and len(self.batches) == 2:
            raise self.fault
        return [2 * number for number in numbers]

    def gather(self, numbers):
        """Each number is its own size. Returns their futures, once all are done."""
        with ThreadPoolExecutor(len(numbers)) as threads:
            futures = []
            for number in numbers:
                futures.append(threads.submit(self.batcher.ask, number, number))
                wait_for(lambda: self.batches and len(self.batcher._waiting) == len(futures))
            self.release.set()
        return futures


def test_those_who_come_during_a_batch_share_the_next_in_their_order_as_far_as_there_is_room():
    doubler = Doubler()
    assert [future.result() for future in doubler.gather([1, 2, 3, 4, 5, 12])] == [2, 4, 6, 8, 10, 24]
    assert doubler.batches == [[1], [2, 3, 4], [5], [12]]


def test_an_error_reaches_its_own_batch_alone():
    futures = Doubler(fault=MemoryError()).gather([1, 4, 5, 6])
    assert [type(future.exception()) for future in futures] == [type(None), MemoryError, MemoryError, type(None)]


def test_a_thread_that_is_interrupted_while_serving_leaves_the_rest_to_another():
    futures = Doubler(fault=KeyboardInterrupt()).gather([1, 2, 3, 4])
    survivors = {number: future.result() for number, future in enumerate(futures, 1) if not future.exception()}
    assert len(survivors) == 3 and all(answer == 2 * number for number, answer in survivors.items())


def test_a_thread_that_is_alone_is_served_at_once_and_shares_with_nobody(monkeypatch):
    batcher = Batcher(list, 10)
    monkeypatch.setattr(batcher._changed, "wait", lambda *_: pytest.fail("It waited."))
    assert [batcher.ask(number, 1) for number in range(3)] == [0, 1, 2]
    assert not batcher.is_shared()


@pytest.mark.parametrize(("text", "cores"), [("max 100000", None), ("250000 100000", 2), ("50000 100000", 1)])
def test_a_containers_quota_counts_as_whole_cores(tmp_path, monkeypatch, text, cores):
    (tmp_path / "cpu.max").write_text(f"{text}\n")
    monkeypatch.setattr(devices, "CPU_QUOTA_FILE", tmp_path / "cpu.max")
    assert devices._quota.__wrapped__() == cores
