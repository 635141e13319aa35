"""Three detectors. Each says, for every text that it did not learn from, whether it was right.

They return that, and which of those texts are covers. Both classes weigh the same, whatever their sizes.
"""

import functools
from collections.abc import Sequence

import numpy as np
import torch
import transformers

from stego.training import detection

LANGUAGE_MODEL = "distilbert/distilgpt2"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MOST_TOKENS = 128
BATCH = 16
EPOCHS = 3
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"

Texts = Sequence[str]
Verdicts = tuple[np.ndarray, np.ndarray]


def _labels_and_folds(human: Texts, covers: Texts) -> tuple[np.ndarray, np.ndarray]:
    labels = np.array([0] * len(human) + [1] * len(covers))
    return labels, np.concatenate((detection.folds(len(human)), detection.folds(len(covers))))


def tf_idf(human: Texts, covers: Texts) -> Verdicts:
    return detection.verdicts(human, covers), _labels_and_folds(human, covers)[0] == 1


@functools.cache
def _language_model() -> tuple:
    tokenizer = transformers.AutoTokenizer.from_pretrained(LANGUAGE_MODEL)
    model = transformers.AutoModelForCausalLM.from_pretrained(LANGUAGE_MODEL, dtype=torch.bfloat16)
    return tokenizer, model.to(DEVICE)


@functools.cache
@torch.inference_mode()
def surprise(text: str) -> float:
    """Nats per token under a model that had no part in writing or choosing the text."""
    tokenizer, model = _language_model()
    tokens = torch.tensor([[tokenizer.bos_token_id, *tokenizer.encode(text)[:MOST_TOKENS]]], device=DEVICE)
    return torch.nn.functional.cross_entropy(model(tokens).logits[0, :-1].float(), tokens[0, 1:]).item()


def perplexity(human: Texts, covers: Texts) -> Verdicts:
    """The best threshold, on whichever side, found on the other folds."""
    labels, folds = _labels_and_folds(human, covers)
    scores = np.array([surprise(text) for text in (*human, *covers)])
    weights = 1 / np.bincount(labels)[labels]
    right = np.empty(len(labels), bool)
    for fold in range(detection.FOLDS):
        known = folds != fold
        rates = ((scores[known] > scores[known][:, None]) == labels[known]) @ weights[known] / weights[known].sum()
        best = np.abs(rates - 0.5).argmax()
        right[~known] = ((scores[~known] > scores[known][best]) == labels[~known]) == (rates[best] > 0.5)
    return right, labels == 1


def transformer(human: Texts, covers: Texts) -> Verdicts:
    """A small pretrained encoder, fine-tuned on three folds and tested on the other two."""
    labels, folds = _labels_and_folds(human, covers)
    torch.manual_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(ENCODER)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(ENCODER, num_labels=2).to(DEVICE)
    texts = np.array([*human, *covers])

    def logits(rows: np.ndarray) -> torch.Tensor:
        batch = tokenizer(
            texts[rows].tolist(), padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt"
        )
        with torch.autocast(DEVICE, torch.bfloat16):
            return model(**batch.to(DEVICE)).logits.float().cpu()

    learned, tested = np.flatnonzero(folds >= 2), np.flatnonzero(folds < 2)
    order = np.concatenate([np.random.default_rng(epoch).permutation(learned) for epoch in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH)
    optimiser = torch.optim.AdamW(model.parameters(), 1e-4, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimiser, len(batches) // 10, len(batches))
    weights = 1 / torch.tensor(labels).bincount()
    model.train()
    for rows in batches:
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(logits(rows), torch.tensor(labels[rows]), weights).backward()
        optimiser.step()
        schedule.step()
    model.eval()
    with torch.inference_mode():
        guesses = torch.cat([logits(rows).argmax(-1) for rows in np.array_split(tested, len(tested) // BATCH)])
    return guesses.numpy() == labels[tested], labels[tested] == 1


DETECTORS = {"TF-IDF": tf_idf, "perplexity threshold": perplexity, "fine-tuned transformer": transformer}
