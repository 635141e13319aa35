"""Any supported tokenizer.json as the settings and tensors of a model file. Others are refused by name."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from stego.methods.llm import tokeniser
from stego.methods.llm.conversion.config import Published, unsupported
from stego.methods.llm.conversion.vocabulary import merge_pairs, spelling
from stego.methods.llm.splitting import SENTENCEPIECE
from stego.store.file import ModelFile

UNUSED = b"<unused>"  # stands for special tokens and padding, which no text is ever tokenised as
END_OF_TEXT = "<|endoftext|>"
_PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|DIGITS| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# By the steps of the published pre-tokeniser, as `_step` describes them.
_SPLITTINGS = {
    ("ByteLevel with its pattern",): "gpt2",
    ("single digits", "ByteLevel with its pattern"): "smollm",
    (_PATTERN.replace("DIGITS", r"\p{N}{1,3}"), "ByteLevel"): "llama3",
    (_PATTERN.replace("DIGITS", r"\p{N}"), "ByteLevel"): "qwen2",
    (): SENTENCEPIECE,
    ("Metaspace",): SENTENCEPIECE,
}
# A cover is already in NFKC, and the others only write a space as SentencePiece does.
_HARMLESS_NORMALISERS = {"NFC", "NFKC", "Prepend", "Replace"}
_FALLBACK_BYTE = re.compile("<0x([0-9A-F]{2})>")


def converted(path: Path, published: Published) -> ModelFile:
    stated = json.loads(path.read_bytes())
    model, splitting = stated["model"], _splitting(stated)
    ids: dict[str, int] = model["vocab"]
    added = {token["content"]: token["id"] for token in stated.get("added_tokens") or []}
    if max(ids.values()) >= published.vocab_size or min(ids.values()) < 0:
        raise unsupported("its tokenizer.json has more tokens than its config.json")

    byte_of = spelling()
    pieces = [UNUSED] * published.config.vocab_size
    for name in ids.keys() - added.keys():
        piece = _from_sentencepiece(name) if splitting == SENTENCEPIECE else bytes(map(byte_of.__getitem__, name))
        pieces[ids[name]] = piece if 0 < len(piece) < 256 else UNUSED
    byte_names = {byte: f"<0x{byte:02X}>" if splitting == SENTENCEPIECE else name for name, byte in byte_of.items()}
    pairs = merge_pairs(model)
    tensors = tokeniser.as_tensors(pieces, [(ids[left], ids[right]) for left, right in pairs]) | {
        "merged_tokens": np.array([ids[left + right] for left, right in pairs], np.int32),
        "byte_tokens": np.array([ids.get(byte_names[byte], -1) for byte in range(256)], np.int32),
    }
    # A chat model's own first token may open a turn, and a prompt is a plain document.
    document_token = added.get(END_OF_TEXT, published.first_token)
    if type(document_token) is not int or not 0 <= document_token < published.vocab_size:
        raise unsupported("its config.json has no bos_token_id")
    whole_runs = bool(model.get("ignore_merges"))
    return ModelFile({"splitting": splitting, "whole_runs": whole_runs, "document_token": document_token}, tensors)


def _splitting(stated: dict[str, Any]) -> str:
    model = stated["model"]
    if (kind := model.get("type", "BPE")) != "BPE":
        raise unsupported(f"its tokeniser is {kind!r:.60}, and must be BPE")
    for step in _steps(stated.get("normalizer"), "normalizers"):
        if step["type"] not in _HARMLESS_NORMALISERS:
            raise unsupported(f"its tokeniser has the normaliser {step['type']!r:.60}")
    splitting = _SPLITTINGS.get(tuple(map(_step, _steps(stated.get("pre_tokenizer"), "pretokenizers"))))
    has_affixes = model.get("continuing_subword_prefix") or model.get("end_of_word_suffix")
    if splitting is None or has_affixes or (splitting == SENTENCEPIECE) != bool(model.get("byte_fallback")):
        raise unsupported("its pre-tokeniser is not that of GPT-2, SmolLM, Llama 2 or 3, or Qwen 2 or 3")
    return splitting


def _steps(stage: dict[str, Any] | None, key: str) -> list[dict[str, Any]]:
    return stage.get(key, [stage]) if stage else []


def _step(step: dict[str, Any]) -> str:
    if step["type"] == "Split" and step["behavior"] == "Isolated":
        return step["pattern"].get("Regex", "")
    if step["type"] == "ByteLevel" and step.get("use_regex", True):
        return "ByteLevel with its pattern"
    if step["type"] == "Digits" and step["individual_digits"]:
        return "single digits"
    return step["type"]


def _from_sentencepiece(name: str) -> bytes:
    fallback = _FALLBACK_BYTE.fullmatch(name)
    return bytes.fromhex(fallback[1]) if fallback else name.replace("▁", " ").encode()
