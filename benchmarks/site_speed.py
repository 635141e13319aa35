"""Hides through the site by itself, sealed as its page seals them: LLM hides at once and in turn, and the default."""

import base64
import itertools
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import stego
from benchmarks import inputs
from benchmarks.llm_covers import MODEL
from benchmarks.load import cpu_seconds
from benchmarks.measure import race, table
from harness import Site, Visitor
from stego import sealed

PEOPLE = 8
ROUNDS = 4
QUICK_ROUNDS = 21


def payloads(count: int) -> list[str]:
    return [base64.b64encode(sealed.seal(message, inputs.PASSPHRASE)).decode() for message in inputs.everyday(count)]


def hide(visitor: Visitor, payload: str, model: str) -> None:
    *_, last = visitor.listen(visitor.call("/calls/write", payload=payload, model=model)["url"])
    assert last["state"] == "succeeded", last["error"]


def llm(site: Site) -> None:
    visitors, sealed_secrets = [Visitor(site) for _ in range(PEOPLE)], payloads(PEOPLE * ROUNDS)
    hide(visitors[0], sealed_secrets[0], MODEL)
    seconds, spent = {1: 0.0, PEOPLE: 0.0}, {1: 0.0, PEOPLE: 0.0}  # by how many hide at once
    for first in range(0, len(sealed_secrets), PEOPLE):
        for at_once in seconds:
            started, before = time.perf_counter(), cpu_seconds([site])
            with ThreadPoolExecutor(at_once) as people:
                list(people.map(hide, visitors, sealed_secrets[first:], itertools.repeat(MODEL)))
            seconds[at_once] += (time.perf_counter() - started) / ROUNDS
            spent[at_once] += (cpu_seconds([site]) - before) / ROUNDS
    rows = (
        (name, times[1], times[PEOPLE], times[1] / times[PEOPLE])
        for name, times in (("by the clock", seconds), ("the site's CPU time", spent))
    )
    table(f"{PEOPLE} hides with {MODEL}", ("", "in turn, s", "at once, s", "times the rate"), rows)


def quick(site: Site) -> None:
    visitor, secrets = Visitor(site), itertools.cycle(payloads(QUICK_ROUNDS))
    runners = {name: lambda name=name: hide(visitor, next(secrets), name) for name in ("everyday", "gutenberg")}
    default, old = (1000 * seconds for seconds in race(runners, QUICK_ROUNDS).values())
    table("One CLLS hide, by the clock", ("everyday, ms", "gutenberg, ms", "ratio"), [(default, old, default / old)])


def main() -> None:
    stego.install_model(MODEL)
    with tempfile.TemporaryDirectory() as scratch, Site(Path(scratch)) as site:
        llm(site)
        quick(site)


if __name__ == "__main__":
    main()
