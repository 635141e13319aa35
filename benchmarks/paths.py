"""Every method through the library, the command, the page and the API; and start-up and training."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import httpx

import stego
from benchmarks import inputs
from benchmarks.inputs import PASSPHRASE
from benchmarks.measure import race, table
from harness import Site, Visitor
from stego import limits, training
from stego.store import registry

SIZES = {"clls": limits.SECRET_BYTES, "stbs": limits.SECRET_BYTES, "llm": limits.LLM_SECRET_BYTES}
SMALL_SIZES = (20, 200)
ROUNDS = 7
MAKE_TOKEN = (
    "from django.contrib.auth.models import User; from stegoweb.accounts import tokens;"
    "print(tokens.create(user=User.objects.create_user('bench'), name='bench'))"
)


def command(*arguments: str, data: str = "") -> str:
    call = [str(Path(sys.executable).with_name("stego")), *arguments]
    environment = os.environ | {"STEGO_PASSPHRASE": PASSPHRASE}
    return subprocess.run(call, input=data, env=environment, capture_output=True, text=True, check=True).stdout


class Paths:
    """For each path, a function that hides and one that reveals."""

    def __init__(self, site: Site) -> None:
        self.visitor = Visitor(site)
        headers = {"Authorization": f"Bearer {site.shell(MAKE_TOKEN)}"}
        self.api = httpx.Client(base_url=f"{site.url}/api/", headers=headers, timeout=60, trust_env=False)

    def by_page(self, path: str, **fields: Any) -> None:
        job = self.visitor.submit(path, passphrase=PASSPHRASE, **fields)
        assert self.visitor.listen(job)[-1]["state"] == "succeeded"

    def by_api(self, path: str, **fields: Any) -> None:
        job = self.api.post(f"{path}?wait=50", json={"passphrase": PASSPHRASE, **fields}).json()
        while job["state"] in ("queued", "running"):
            job = self.api.get(f"jobs/{job['id']}?wait=50").json()
        assert job["state"] == "succeeded"

    def hides(self, secret: str, method: str) -> dict[str, Callable[[], object]]:
        return {
            "library": partial(stego.hide, secret, PASSPHRASE, method=method),
            "command": partial(command, "hide", "--method", method, data=secret),
            "page": partial(self.by_page, "/", secret=secret, method=method),
            "API": partial(self.by_api, "hide", secret=secret, method=method),
        }

    def reveals(self, hidden: stego.Hidden) -> dict[str, Callable[[], object]]:
        serial = {"serial": hidden.serial} if hidden.serial else {}
        return {
            "library": partial(stego.reveal, hidden.text, PASSPHRASE, **serial),
            "command": partial(command, "reveal", "--serial", hidden.serial or "", data=hidden.text),
            "page": partial(self.by_page, "/reveal/", text=hidden.text, **serial),
            "API": partial(self.by_api, "reveal", text=hidden.text, **serial),
        }


def rows(paths: Paths) -> Iterator[list[object]]:
    for method, limit in SIZES.items():
        for size in (*SMALL_SIZES, limit):
            secret, rounds = inputs.prose(size), 1 if method == "llm" or size == limit else ROUNDS
            hidden = stego.hide(secret, PASSPHRASE, method=method)
            for action, runners in ("hide", paths.hides(secret, method)), ("reveal", paths.reveals(hidden)):
                yield [method, f"{size:,}", action, *race(runners, rounds, warm_up=size == SMALL_SIZES[0]).values()]


def processes() -> None:
    secret = inputs.everyday(1)[0]
    runners: dict[str, Callable[[], object]] = {
        "python -c 'import torch'": partial(subprocess.run, [sys.executable, "-c", "import torch"], check=True),
        "stego --help": partial(command, "--help"),
    }
    for method in SIZES:
        hide = partial(command, "hide", "--json", "--method", method, data=secret)
        cover = json.loads(hide())
        runners[f"stego hide, {method}"] = hide
        runners[f"stego reveal, {method}"] = partial(
            command, "reveal", "--serial", cover["serial"] or "", data=cover["text"]
        )
    seconds = race(runners, ROUNDS)
    baseline = next(iter(seconds.values()))
    table(
        "Whole processes, 80 characters",
        ["process", "seconds", "× import torch"],
        ([k, s, s / baseline] for k, s in seconds.items()),
    )


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main() -> None:
    stego.install_model(registry.default_model("llm"))
    processes()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        site = Site(folder)
        with site:
            columns = ["method", "bytes", "", "library", "command", "page", "API"]
            table("Seconds for English text, key derivation included", columns, rows(Paths(site)))
        started = time.perf_counter()
        with Site(folder):
            others = [["start the site again, until its worker is ready", time.perf_counter() - started]]

        def train(corpus: str, **options: Any) -> float:
            return timed(lambda: training.train(training.read_corpus(f"nltk:{corpus}"), folder / corpus, **options))

        others.append(["train STBS on the reviews, with its detection figure", train("movie_reviews", method="stbs")])
        others.append(
            ["train CLLS on Gutenberg for one epoch, with its detection figure", train("gutenberg", epochs=1)]
        )
        table("Start-up and training", ["", "seconds"], others)


if __name__ == "__main__":
    main()
