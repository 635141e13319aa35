"""Finding covers among people's chat, mending slips, and what a reveal costs. `python -m benchmarks.finding [PART...]`

Times are of a processor. Argon2id is turned down, and its derivations are counted.
That changes no search, since effort is counted and not timed.
"""

import random
import statistics
import sys
import time
from collections.abc import Iterator

import stego
from benchmarks import chat, inputs
from benchmarks.measure import table
from stego.formats import argon2id
from stego.store import registry
from stego.store.file import ModelFile
from tests.library import chats
from tests.library.slips import slipped

BUNDLED = list(registry.BUNDLED)
THREAD_MESSAGES = 300
OWN_SENTENCES = ("See you at 9:30, Priya!", "That's what I thought too.", "Did Tom get my email? 🙂", "ok so anyway")
rng = random.Random(2028)


class Derivations:
    """Counts them, and knows how long a real one takes."""

    def __init__(self) -> None:
        started = time.process_time()
        argon2id.stretch("timing", bytes(8), 32)
        self.seconds, self.count, self._stretch = time.process_time() - started, 0, argon2id.stretch
        argon2id.MEMORY_KIB, argon2id.PASSES, argon2id.stretch = 32, 1, self._counted

    def _counted(self, passphrase: str, salt: bytes, length: int) -> bytes:
        self.count += 1
        return self._stretch(passphrase, salt, length)


derivations = Derivations()


def covers(count: int, **options: object) -> Iterator[tuple[str, stego.Hidden]]:
    for secret in rng.sample(inputs.everyday(600), count):
        yield secret, stego.hide(secret, inputs.PASSPHRASE, **options)


def attempt(text: str, secret: str, passphrase: str = inputs.PASSPHRASE, **options: object) -> tuple[bool, int, float]:
    """Whether the secret came out, the derivations, and the seconds with real ones. A wrong secret ends the run."""
    derivations.count, started = 0, time.process_time()
    try:
        found = [revealed.secret for revealed in stego.reveal_all(text, passphrase, **{"model": BUNDLED} | options)]
    except stego.RevealError:
        found = []
    assert found in ([], [secret]), "a wrong secret"
    return bool(found), derivations.count, time.process_time() - started + derivations.count * derivations.seconds


def summary(results: list[tuple[bool, int, float]]) -> list[object]:
    found, counts, seconds = zip(*results, strict=True)
    return [f"{sum(found)} of {len(found)}", statistics.median(counts), statistics.median(seconds), max(seconds)]


COLUMNS = ["revealed", "derivations, median", "seconds, median", "slowest"]


def threads(each: int = 20) -> None:
    people = chat.messages()

    def thread(layouts: list, with_own: bool) -> tuple[bool, int, float]:
        [(secret, hidden)] = covers(1, candidates=4)
        if with_own:
            hidden = stego.rewrite(hidden, rng.randrange(3), rng.choice(OWN_SENTENCES))
        first = rng.randrange(len(people) - THREAD_MESSAGES)
        posts = [(("Ana", "Ben")[at % 2], text) for at, text in enumerate(people[first : first + THREAD_MESSAGES])]
        posts.insert(rng.randrange(THREAD_MESSAGES + 1), ("Ana", hidden.text))
        return attempt(rng.choice(layouts)(posts), secret)

    rows = (
        [app, "yes" if with_own else "no", *summary([thread(list(layouts), with_own) for _ in range(each)])]
        for app, layouts in chats.APPS.items()
        for with_own in (False, True)
    )
    table(f"A default cover among {THREAD_MESSAGES} messages", ["app", "own sentence", *COLUMNS], rows)


def slips(
    cases: tuple = (("everyday", 1, 100), ("everyday", 2, 60), ("everyday-stbs", 1, 60), ("smollm2-135m", 1, 30)),
):
    def row(model: str, count: int, trials: int) -> list[object]:
        models = list(dict.fromkeys([*BUNDLED, model]))
        results = [
            attempt(slipped(hidden.text, rng, count)[0], secret, serial=hidden.serial, model=models)
            for secret, hidden in covers(trials // 5, model=model)
            for _ in range(5)
        ]
        return [model, count, *summary(results)]

    table("After slips", ["model", "slips", *COLUMNS], (row(*case) for case in cases))


def clean(count: int = 30) -> None:
    """The other 16 models are copies of the bundled ones under other ids, so they are as alike as models can be."""
    files = [stego.load_model(name).file for name in BUNDLED[1:]] * 6
    copies = [
        registry.from_file(ModelFile(old.settings | {"name": f"copy {n}"}, old.tensors)) for n, old in enumerate(files)
    ]

    def row(model: str, models: list) -> list[object]:
        counts = [attempt(h.text, secret, serial=h.serial, model=models)[1] for secret, h in covers(count, model=model)]
        return [model, len(models), f"{counts.count(1)} of {count}", max(counts)]

    rows = (row(model, models) for models in (BUNDLED, [*BUNDLED, *copies[:16]]) for model in BUNDLED)
    table("Derivations for a clean paste", ["cover by", "models tried", "with one", "most"], rows)


def hostile() -> None:
    """With the 135M LLM as well, in seconds of a processor."""
    novel = " ".join(chat.messages())[:999_000].encode()[:999_000].decode(errors="ignore")
    pastes = {
        "320,000 accents": "a" + "\u0301" * 160_000 + "\u0316" * 160_000,
        "a time and a megabyte of spaces": "    1:11:11" + " " * 999_980 + "x",
        "a word of a megabyte": "It was A " * 100 + "a" * 999_000,
        "500,000 short lines": "a\n" * 500_000,
        "250,000 short sentences": "Hi. " * 250_000,
        "a megabyte of chat on one line": novel,
        "one fluent sentence, 14,000 times": "It was a very fine day, and they all went down to the sea together. "
        * 14_000,
        "four plain sentences": "I went to the shop. It was closed. So I came home again. We can try tomorrow.",
    }
    models = [*BUNDLED, stego.install_model("smollm2-135m")]
    attempt(pastes["four plain sentences"], "", model=models)

    def row(name: str) -> list[object]:
        started = time.process_time()
        _, count, _ = attempt(pastes[name], "", model=models)
        return [name, count, time.process_time() - started + count * stego.keys.Passphrase.derivation_seconds]

    table("Pastes that hold nothing", ["paste", "derivations", "seconds"], map(row, pastes))


if __name__ == "__main__":
    for part in sys.argv[1:] or ("threads", "slips", "clean", "hostile"):
        {"threads": threads, "slips": slips, "clean": clean, "hostile": hostile}[part]()
