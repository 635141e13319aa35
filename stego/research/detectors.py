"""Detectors. Each scores the texts that it did not learn from, above zero for a cover, and gives the rest NaN.

They take the controls and then the covers, with `labels` true for a cover. Both classes weigh the same.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from stego.progress import Reporter
from stego.research.judge import pretrained
from stego.training import detection

MOST_TOKENS = 128
BATCH = 16
EPOCHS = 3
LEARNING_RATE = 1e-4
TESTED_FOLDS = 2  # fine-tuning once for each fold would take five times as long


def threshold(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """On the logarithm of one figure for each text, on whichever side does better."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    classifier = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))
    return detection.cross_validated(classifier, np.log(values)[:, None], labels)


def transformer(texts: Sequence[str], labels: np.ndarray, encoder: str, device: str, report: Reporter) -> np.ndarray:
    """A pretrained encoder, fine-tuned on some folds and tested on the others."""
    import torch
    import transformers

    is_tested = detection.folds(labels) < TESTED_FOLDS
    learned, tested = np.flatnonzero(~is_tested), np.flatnonzero(is_tested)
    order = np.concatenate([np.random.default_rng(epoch).permutation(learned) for epoch in range(EPOCHS)])
    targets = torch.tensor(labels, dtype=torch.long, device=device)

    def logits(rows: np.ndarray) -> Any:
        chosen = [texts[row] for row in rows]
        batch = tokeniser(chosen, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt")
        return model(**batch.to(device)).logits

    with torch.random.fork_rng(devices=[]):  # the caller's own draws stay as they were
        torch.manual_seed(0)
        report(f"Loading {encoder}")
        settings = {"num_labels": 2, "ignore_mismatched_sizes": True}
        tokeniser, model = pretrained("AutoModelForSequenceClassification", encoder, "encoder", **settings)
        tokeniser.pad_token = tokeniser.pad_token or tokeniser.eos_token  # GPT-2 and its like have none
        model.config.pad_token_id = tokeniser.pad_token_id
        model.to(device).train()
        batches = _batches(order)
        optimiser = torch.optim.AdamW(model.parameters(), LEARNING_RATE, fused=True)
        schedule = transformers.get_linear_schedule_with_warmup(optimiser, len(batches) // 10, len(batches))
        for rows in report.over("Fine-tuning the transformer", batches):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(logits(rows), targets[rows], 1 / targets.bincount()).backward()
            optimiser.step()
            schedule.step()
    model.eval()
    scores = np.full(len(texts), np.nan)
    with torch.inference_mode():
        for rows in _batches(tested):
            as_control, as_cover = logits(rows).cpu().numpy().T
            scores[rows] = as_cover - as_control
    return scores


def _batches(rows: np.ndarray) -> list[np.ndarray]:
    return [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]
