"""The float32 baselines for CLLS. Their weights are random, which does not change their speed."""

import torch
from torch import nn

PAPER_WINDOW = 50


class CellBatch(nn.Module):
    """The best plain alternative: all candidates in one batch of LSTMCells, sampled on the device."""

    def __init__(self, symbols: int, units: int, inputs: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(symbols, inputs)
        self.first, self.second = nn.LSTMCell(inputs, units), nn.LSTMCell(units, units)
        self.head = nn.Linear(units, symbols)

    @torch.inference_mode()
    def write(self, lanes: int, characters: int) -> torch.Tensor:
        symbols = torch.zeros(lanes, dtype=torch.long, device=self.head.weight.device)
        first = second = None
        written = []
        for _ in range(characters):
            first = self.first(self.embedding(symbols), first)
            second = self.second(first[0], second)
            symbols = torch.multinomial(self.head(second[0]).softmax(-1), 1)[:, 0]
            written.append(symbols)
        return torch.stack(written).cpu()


class PaperLoop(nn.Module):
    """One candidate, re-reading the last 50 characters for each new one."""

    def __init__(self, symbols: int, units: int) -> None:
        super().__init__()
        self.lstm, self.head = nn.LSTM(symbols, units, 2), nn.Linear(units, symbols)

    @torch.inference_mode()
    def write(self, characters: int) -> list[int]:
        one_hot, text = torch.eye(self.head.out_features), [0] * 15
        for at in range(characters - len(text)):
            logits = self.head(self.lstm(one_hot[text[-PAPER_WINDOW:]])[0][-1])
            text.append(int(logits.topk(2).indices[at % 2]))
        return text
