"""The site under load, on loopback with real Redis and PostgreSQL. It takes about ten minutes and ends by itself."""

import asyncio
import json
import os
import re
import signal
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

import stego
from benchmarks.inputs import PASSPHRASE
from benchmarks.measure import one_core, race, table
from harness import Cluster, Process, Site, Visitor, Worker, wait_for

SECRET = "Meet me at the north gate at 9pm on Friday. Bring the documents and tell no one."
PEOPLE = 500  # Each hides a secret of their own and then reveals it, over a socket each time.
IDLE_JOBS = 41
BATCH_JOBS = 40
ROUNDS = 3


def family(process: Process) -> list[psutil.Process]:
    assert process.popen
    parent = psutil.Process(process.popen.pid)
    return [parent, *parent.children(recursive=True)]


def megabytes(processes: list[Any]) -> float:
    return sum(member.memory_info().rss for process in processes for member in family(process)) / 1e6


def cpu_seconds(processes: list[Any]) -> float:
    return sum(sum(member.cpu_times()[:4]) for process in processes for member in family(process))


@contextmanager
def paused(workers: list[Worker]) -> Iterator[None]:
    for worker in workers:
        worker.signal(signal.SIGSTOP)
    try:
        yield
    finally:
        for worker in workers:
            worker.signal(signal.SIGCONT)


def overhead(site: Site) -> list[float]:
    """Median ms of a hide by the library alone, and from posting the form to having the result on the socket."""
    visitor = Visitor(site)
    runners = {
        "library": lambda: stego.hide(SECRET, PASSPHRASE),
        "site": lambda: visitor.listen(visitor.submit("/", secret=SECRET, passphrase=PASSPHRASE)),
    }
    alone, through = (1000 * seconds for seconds in race(runners, IDLE_JOBS).values())
    return [alone, through, through - alone]


def throughput(cluster: Cluster, workers: list[Worker]) -> float:
    """Jobs a second, from a queue that is already full."""
    visitor, target = Visitor(cluster.webs[0]), cluster.log().count(" ended ") + BATCH_JOBS
    with paused([worker for worker in cluster.workers if worker not in workers]):
        with paused(workers):
            for _ in range(BATCH_JOBS):
                visitor.submit("/", secret=SECRET, passphrase=PASSPHRASE)
        started = time.perf_counter()
        wait_for(lambda: cluster.log().count(" ended ") >= target, 300)
        return BATCH_JOBS / (time.perf_counter() - started)


class Crowd:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.tally: Counter[str] = Counter()
        self.jobs: list[str] = []
        self.memory: list[list[object]] = []

    async def job(self, visitor: Visitor, path: str, **fields: str) -> dict[str, Any]:
        job = await asyncio.to_thread(visitor.submit, path, **fields)
        self.jobs.append(job.split("/")[2])
        async with connect(**visitor.socket_options(job), open_timeout=120) as socket:
            self.tally["open"] += 1
            self.tally["most open"] = max(self.tally["most open"], self.tally["open"])
            news: dict[str, Any] = {}
            while "html" not in news:
                try:
                    # Asks after a silence, as watch.js does.
                    news = json.loads(
                        await asyncio.wait_for(socket.recv(), min(2 + 0.05 * (news.get("place") or 0), 15))
                    )
                    self.tally["misdirected"] += news["id"] not in job
                except TimeoutError:
                    with suppress(ConnectionClosed):  # The last message may be waiting to be read.
                        await socket.send("?")
            self.tally["open"] -= 1
        self.tally["ended"] += 1
        if self.tally["ended"] % (PEOPLE // 2) == 0:
            self.memory.append([self.tally["ended"], megabytes(self.cluster.webs), megabytes(self.cluster.workers)])
        return news

    async def person(self, number: int) -> None:
        visitor = await asyncio.to_thread(Visitor, self.cluster.webs[number % len(self.cluster.webs)])
        secret, passphrase = f"Meet person {number} at the north gate.", f"{PASSPHRASE} {number}"
        hidden = await self.job(visitor, "/", secret=secret, passphrase=passphrase)
        revealed = await self.job(visitor, "/reveal/", text=hidden["text"], passphrase=passphrase)
        self.tally["own secret"] += secret in revealed["html"]

    async def run(self) -> None:
        async with asyncio.timeout(1800), asyncio.TaskGroup() as people:
            with paused(self.cluster.workers):
                for number in range(PEOPLE):
                    people.create_task(self.person(number))
                while self.tally["open"] < PEOPLE:
                    await asyncio.sleep(0.1)


def crowd(cluster: Cluster) -> None:
    parts = {
        "web": cluster.webs,
        "workers": cluster.workers,
        "PostgreSQL": [cluster.postgres],
        "Redis": [cluster.redis],
    }
    before, started = {name: cpu_seconds(each) for name, each in parts.items()}, time.perf_counter()
    people = Crowd(cluster)
    asyncio.run(people.run())
    seconds, tally = time.perf_counter() - started, people.tally
    ends = Counter(re.findall(r"job=(\S+) ended", cluster.log()))
    lost, doubled = sum(not ends[job] for job in people.jobs), sum(ends[job] > 1 for job in people.jobs)
    table(
        f"{PEOPLE} people at once, two web processes and two workers",
        ["jobs", "sockets open at once", "lost", "doubled", "sent to another", "own secret back", "seconds"],
        [[len(people.jobs), tally["most open"], lost, doubled, tally["misdirected"], tally["own secret"], seconds]],
    )
    table("Resident memory meanwhile, in MB", ["jobs ended", "both web processes", "both workers"], people.memory)
    spent = [1000 * (cpu_seconds(each) - before[name]) / len(people.jobs) for name, each in parts.items()]
    table("CPU time for each of those jobs, in ms", list(parts), [spent])


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        with Site(Path(scratch) / "alone") as site:
            rows = [["by itself", *overhead(site)]]
        cluster = Cluster(Path(scratch))
        for worker, core in zip(cluster.workers, sorted(os.sched_getaffinity(0)), strict=False):
            worker.command = ["taskset", "--cpu-list", str(core), *worker.command]
        with cluster:
            with one_core():  # as the workers are
                rows.append(["Redis and PostgreSQL", *overhead(cluster.webs[0])])
            table("A hide on an idle site, in ms", ["set-up", "library alone", "through the site", "added"], rows)
            rates = [[throughput(cluster, cluster.workers[:count]) for count in (1, 2)] for _ in range(ROUNDS)]
            one, two = map(statistics.median, zip(*rates, strict=True))
            table("CLLS hides a second, a core to each worker", ["one worker", "two", "ratio"], [[one, two, two / one]])
            crowd(cluster)


if __name__ == "__main__":
    main()
