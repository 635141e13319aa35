"""How default covers read: their length, their perplexity under GPT-2, and how often TF-IDF tells them from chat.

`python -m benchmarks.covers [CORPUS]`, where CORPUS is the everyday corpus with one message to a paragraph.
"""

import math
import statistics
import sys
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import stego
from benchmarks import chat, inputs
from benchmarks.measure import table
from stego.corpus.passages import human_passages
from stego.formats import argon2id
from stego.training import detection

COVERS = 200
JUDGED = 60  # by GPT-2
HELD_OUT_ONE_IN = 100  # as the bundled models were trained


def perplexity(texts: list[str]) -> float:
    """The median, for each token."""
    tokeniser = AutoTokenizer.from_pretrained("openai-community/gpt2")
    judge = AutoModelForCausalLM.from_pretrained("openai-community/gpt2").eval()
    tokens = (torch.tensor([[tokeniser.bos_token_id, *tokeniser.encode(text)]]) for text in texts)
    with torch.no_grad():
        return statistics.median(math.exp(judge(row, labels=row).loss.item()) for row in tokens)


def detected(covers: list[str], messages: list[str]) -> str:
    """Against runs of whole sentences, as long as the covers and cleaned as training text is."""
    others = human_passages([[message] for message in messages], [len(cover) for cover in covers])
    accuracy = detection.accuracy(others, covers[: len(others)])
    return f"{accuracy:.0%} ± {100 * 1.96 * math.sqrt(accuracy * (1 - accuracy) / (2 * len(others))):.0f}"


def main(corpus: Path | None) -> None:
    argon2id.MEMORY_KIB, argon2id.PASSES = 32, 1  # no cover depends on what a key costs
    held_out = corpus.read_text("utf-8").strip().split("\n\n")[::HELD_OUT_ONE_IN] if corpus else None

    def row(model: str, count: int) -> list[object]:
        covers = [stego.hide(secret, inputs.PASSPHRASE, model=model).text for secret in inputs.everyday(count)]
        on_corpus = detected(covers, held_out) if held_out and count == COVERS else ""
        on_chat = detected(covers, chat.messages()) if count == COVERS else ""
        return [model, count, statistics.median(map(len, covers)), perplexity(covers[:JUDGED]), on_corpus, on_chat]

    models = {"everyday": COVERS, "everyday-stbs": COVERS, "gutenberg": 30, "reviews": 30}
    columns = ["model", "covers", "characters", "perplexity", "TF-IDF, held-out corpus", "TF-IDF, people's chat"]
    table("Covers of everyday messages", columns, (row(*pair) for pair in models.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
