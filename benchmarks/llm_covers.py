"""Hide and reveal varied messages with the pretrained model.

python -m benchmarks.llm_covers [COUNT [MODEL]] takes seconds a message.
"""

import random
import statistics
import sys

import stego
from benchmarks import inputs
from benchmarks.measure import table

MODEL = "smollm2-135m"
TOPICS = ("a note to a neighbour about the garden", "Football", "my trip to Japan", "baking bread", "a late delivery")
OPENINGS = ("Hi Tom, see you at 9:30.", "About that book", "Thanks", 'Zoë said "no" (twice), so the well-known plan')
ODD = (
    "ok",
    " \t padded \r\n",
    "👩‍👩‍👧 שלום 你好",
    "nul\0byte",
    "<b>=1+1</b> {{ x }}",
    "PIN 4821-9930",
    "Ça va très bien.",
)


def varied(count: int) -> list[tuple[str, str | bytes, dict[str, str]]]:
    """(kind, secret, keywords): half everyday messages with the defaults, and the rest of every other sort."""
    chance, cases = random.Random(1), []
    for n, message in enumerate(inputs.everyday(count)):
        others = (
            ("with a topic", message, {"topic": chance.choice(TOPICS)}),
            ("with an opening", message, {"opening": chance.choice(OPENINGS)}),
            ("odd text", chance.choice(ODD) * chance.randint(1, 2), {}),
            ("random bytes", chance.randbytes(chance.randint(1, 40)), {}),
        )
        cases.append(others[n // 2 % len(others)] if n % 2 else ("everyday", message, {}))
    return cases


def check(count: int, model: str = MODEL) -> dict[str, list[str]]:
    """Hide and reveal varied messages, print how that went, and return the covers by kind."""
    texts: dict[str, list[str]] = {}
    outcomes: dict[str, list[tuple[bool, bool]]] = {}
    for kind, secret, keywords in varied(count):
        stages: list[str] = []
        hidden = stego.hide(
            secret, inputs.PASSPHRASE, model=model, progress=lambda p, s=stages: s.append(p.stage), **keywords
        )
        revealed = stego.reveal(hidden.text, inputs.PASSPHRASE, model=model)
        # A cover that failed its check, or a payload that was a dead end, is sealed and written again.
        first_try = stages.count("Sealing the secret") == 1
        texts.setdefault(kind, []).append(hidden.text)
        outcomes.setdefault(kind, []).append((revealed == secret, first_try))
    rows = (
        (kind, len(texts[kind]), *map(sum, zip(*outcomes[kind], strict=True)), statistics.median(map(len, texts[kind])))
        for kind in texts
    )
    table(f"Varied messages, {model}", ("kind", "hidden", "revealed", "at the first try", "median characters"), rows)
    return texts


def main() -> None:
    check(int(sys.argv[1]) if len(sys.argv) > 1 else 200, *sys.argv[2:3])


if __name__ == "__main__":
    main()
