"""The published model in floats, as `transformers` runs it, to hold our integers against."""

import numpy as np
import torch
from huggingface_hub import snapshot_download
from transformers import AutoModelForCausalLM

from stego.formats.v2 import prompts
from stego.methods.llm.transformer import STEPS
from stego.store import pretrained


def download(name):
    source = pretrained.SOURCES[name]
    files = [*pretrained.FILES, "config.json"]
    return snapshot_download(source.repository, revision=source.revision, allow_patterns=files)


def divergence(model, folder, text):
    """KL from the float model to ours, in bits per token of this cover."""
    reference = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).requires_grad_(False)
    prompt = [prompts.DOCUMENT_TOKEN, *model.tokeniser.encode((prompts.PROMPT + prompts.HEADING_END).encode())]
    cover = model.tokeniser.encode(f" {text}".encode())
    ours = model.transformer.run(len(prompt + cover)).feed(prompt + cover, len(cover))
    theirs = reference(torch.tensor([prompt + cover])).logits[0, len(prompt) :].double().log_softmax(-1)
    nats = (theirs.exp() * (theirs - torch.tensor(ours / STEPS).log_softmax(-1))).sum(-1)
    return float(nats.mean()) / np.log(2)
