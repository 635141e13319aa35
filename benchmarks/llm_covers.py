"""Covers and plain samples from the pretrained model. As a command, it hides and reveals varied messages.

python -m benchmarks.llm_covers [COUNT [MODEL]] takes seconds a message.
"""

import random
import statistics
import sys
from collections.abc import Sequence

import stego
from benchmarks import inputs
from benchmarks.measure import table
from stego.formats.v2.bits import STREAM_BYTES
from stego.methods.base import Coding, Lane

MODEL = "smollm2-135m"
HALF_A_SENTENCE = 35  # characters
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


def covers(count: int, model: str = MODEL) -> list[str]:
    """Default covers of everyday messages."""
    return [stego.hide(message, inputs.PASSPHRASE, model=model).text for message in inputs.everyday(count)]


def plain_samples(lengths: Sequence[int], model: str = MODEL) -> list[str]:
    """Texts of about these lengths from the same tables, drawn by chance with no payload and no choosing."""
    engine, chance = stego.load_model(model).engine("cpu"), random.Random(1)

    def sample(length: int) -> str:
        context, sentences = engine.fresh, []
        while len(" ".join(sentences)) < max(1, length - HALF_A_SENTENCE):
            [written] = engine.write([Lane(context, chance.randbytes(STREAM_BYTES))], Coding())
            if written:
                context = written.context
                sentences.append(written.spelling)
        return " ".join(sentences)

    return [sample(length) for length in lengths]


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
