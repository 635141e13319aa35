"""Write a corpus of everyday messages with a language model, one message to a paragraph.

    python scripts/write_corpus.py corpus.txt --messages 400000 --device cuda --batch 512

The model continues a list of text messages, under headings and examples drawn from prompts.json. The bundled `everyday`
models learnt from a corpus made in this way by SmolLM2-1.7B-Instruct, though with its weights rounded to about four
bits. Some messages are dropped afterwards, so the file has fewer than were asked for.

This script has been run for a few messages on a CPU. Its GPU path has not been run.
"""

import argparse
import json
import random
import re
import sys
from collections import Counter
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, LogitsProcessor

PROMPTS = json.loads(Path(__file__).with_name("prompts.json").read_text(encoding="utf-8"))
TITLE = "Text messages that I sent this year"
DOCUMENT_TOKEN = "<|endoftext|>"
EXAMPLES = 5

TEMPERATURE = 0.95
MARGIN = 3.2  # nats below the best allowed token, within which a token may be drawn
FEWEST_TOKENS = 40  # before a line break may end a message
MOST_TOKENS = 100  # with the heading

SHORTEST_MESSAGE = 100  # characters
REPEATED_WORDS = 4  # a message that repeats two runs of this length is going in circles

_PLAIN_TOKEN = re.compile(r" ?[A-Za-z]+|'(?:s|t|re|ve|m|ll|d)|[.,!?]")
_WORD = r"[A-Za-z]+(?:'[a-z]+)?"
_SENTENCE = rf"(?=[A-Z]){_WORD}(?:,? {_WORD})*[.!?]"
_WELL_FORMED = re.compile(rf"{_SENTENCE}(?: {_SENTENCE})*")


class PlainWords(LogitsProcessor):
    """Allows letters, contractions and four marks, and a line break once the message is long enough."""

    def __init__(self, plain: torch.Tensor, line_break: int, prompt_length: int) -> None:
        self.plain, self.line_break, self.prompt_length = plain, line_break, prompt_length

    def __call__(self, tokens: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
        allowed = self.plain.clone()
        allowed[self.line_break] = tokens.shape[1] - self.prompt_length >= FEWEST_TOKENS
        logits = logits.masked_fill(~allowed, -torch.inf)
        return logits.masked_fill(logits < logits.amax(-1, keepdim=True) - MARGIN, -torch.inf)


class Writer:
    def __init__(self, name: str, device: str) -> None:
        dtype = torch.float32 if device == "cpu" else torch.bfloat16
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype=dtype).to(device)
        self.tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
        pieces = self.tokenizer.batch_decode([[token] for token in range(self.model.config.vocab_size)])
        self.plain = torch.tensor([bool(_PLAIN_TOKEN.fullmatch(piece)) for piece in pieces], device=device)
        self.line_break = pieces.index("\n")

    def batch(self, count: int) -> list[str]:
        """Its messages share their examples, and each has a heading of its own."""
        examples = random.sample(PROMPTS["examples"], EXAMPLES)
        shared = f"{DOCUMENT_TOKEN}{TITLE}\n\n" + "".join(f"{heading(each)}{each['text']}\n\n" for each in examples)
        headings = [random_heading() for _ in range(count)]
        prompts = self.tokenizer([shared + each for each in headings], padding=True, return_tensors="pt")
        length = prompts["input_ids"].shape[1]
        rooms = [MOST_TOKENS - len(self.tokenizer.encode(each)) for each in headings]
        written = self.model.generate(
            **prompts.to(self.model.device),
            logits_processor=[PlainWords(self.plain, self.line_break, length)],
            do_sample=True,
            temperature=TEMPERATURE,
            top_k=0,
            max_new_tokens=max(rooms),
            eos_token_id=self.line_break,
            pad_token_id=self.line_break,
        )
        texts = (self.tokenizer.decode(row[length : length + room]) for row, room in zip(written, rooms, strict=True))
        return [whole_sentences(text) for text in texts]


def heading(parts: dict[str, str]) -> str:
    return "To {who}, {how} {about}:\n".format_map(parts)


def random_heading() -> str:
    return heading({part: random.choice(PROMPTS[part]) for part in ("who", "how", "about")})


def whole_sentences(text: str) -> str:
    return text[: max(map(text.rfind, ".!?")) + 1].strip()


def words(message: str) -> list[str]:
    return re.findall(_WORD, message.lower())


def goes_in_circles(message: str) -> bool:
    said = words(message)
    runs = Counter(tuple(said[at : at + REPEATED_WORDS]) for at in range(len(said) - REPEATED_WORDS + 1))
    return sum(count - 1 for count in runs.values()) >= 2


def usable(messages: list[str], rarest: int) -> list[str]:
    """Rare words are mostly misspelt or made up, and a model that learnt them would write them."""
    messages = list(dict.fromkeys(messages))
    seen = Counter(word for message in messages for word in words(message))
    return [
        message
        for message in messages
        if len(message) >= SHORTEST_MESSAGE
        and _WELL_FORMED.fullmatch(message)
        and not goes_in_circles(message)
        and all(seen[word] >= rarest for word in words(message))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output", type=Path, help="a new file")
    parser.add_argument("--messages", type=int, required=True, help="how many to write, before any are dropped")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--batch", type=int, default=16, help="messages written at once")
    parser.add_argument("--rarest", type=int, default=25, help="times that each word must be seen")
    parser.add_argument("--seed", type=int, default=0)
    call = parser.parse_args()
    if call.messages < 1 or call.batch < 1:
        parser.error("--messages and --batch must be at least 1.")
    if call.output.exists() or not call.output.parent.is_dir():  # better said now than after hours of writing
        parser.error(f"{call.output} must be a new file, in a folder that exists.")

    random.seed(call.seed)
    torch.manual_seed(call.seed)
    writer, messages = Writer(call.model, call.device), []
    while len(messages) < call.messages:
        messages += writer.batch(min(call.batch, call.messages - len(messages)))
        print(f"{len(messages):,} of {call.messages:,}", file=sys.stderr)
    kept = usable(messages, call.rarest)
    if not kept:
        sys.exit("Every message was dropped. Write more of them, or lower --rarest.")
    call.output.write_text("\n\n".join(kept) + "\n", encoding="utf-8")
    print(f"Kept {len(kept):,} messages in {call.output}.", file=sys.stderr)


if __name__ == "__main__":
    main()
