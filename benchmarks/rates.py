"""How long covers are, at the default settings."""

import statistics

import stego
from benchmarks import inputs
from benchmarks.measure import table
from stego.formats.v2 import compression

COUNT = 60
LLM_COUNT = 6  # it takes seconds a cover


def row(method: str, label: str, secrets: list[str] | list[bytes]) -> list[object]:
    covers = [stego.hide(secret, inputs.PASSPHRASE, method=method) for secret in secrets]
    packed = [len(compression.pack(secret)[1]) for secret in secrets]
    # A serial's character holds five bits, but counts as a character like any other.
    sent = sum(len(hidden.text) + len((hidden.serial or "").replace("-", "")) for hidden in covers)
    rate = sum(hidden.embedding_rate * len(hidden.text) for hidden in covers) / sent
    length = statistics.median(len(hidden.text) for hidden in covers)
    return [method, label, len(covers), int(statistics.median(packed)), int(length), f"{rate:.1%}"]


def main() -> None:
    kinds: dict[str, list[str] | list[bytes]] = {
        "everyday, 80 characters": inputs.everyday(COUNT),
        "Gutenberg, held out, 230 characters": inputs.passages("gutenberg", COUNT, 230),
        "modern English (film reviews), 230 characters": inputs.passages("movie_reviews", COUNT, 230),
        "255 random bytes": [inputs.random_bytes(255, seed) for seed in range(COUNT)],
    }
    rows = (
        row(method, label, secrets[: LLM_COUNT if method == "llm" else COUNT])
        for method in ("clls", "stbs", "llm")
        for label, secrets in kinds.items()
    )
    columns = ["method", "secret", "covers", "compressed, bytes", "cover, characters", "embedding rate"]
    table("Length and embedding rate (medians; the rate is over all covers, serials included)", columns, rows)


if __name__ == "__main__":
    main()
