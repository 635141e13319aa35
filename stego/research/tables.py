"""The table that a model offered at each token of a text. Hiding keeps only the chosen token's share of it."""

from collections.abc import Iterator, Sequence
from functools import singledispatch
from typing import NamedTuple

import numpy as np

from stego.backends import devices
from stego.formats.v2 import text
from stego.methods.base import Model
from stego.methods.clls import grammar, lstm
from stego.methods.clls.model import CllsModel
from stego.methods.llm.model import LlmModel
from stego.methods.llm.prose import Prose
from stego.methods.stbs.markov import REST
from stego.methods.stbs.model import StbsModel


class Step(NamedTuple):
    frequencies: np.ndarray
    chosen: int  # index into them


@singledispatch
def steps(model: Model, spellings: Sequence[str], device: str = devices.CPU) -> Iterator[Step]:
    """For sentences that the model wrote, one after another."""
    raise NotImplementedError


@steps.register
def _characters(model: CllsModel, spellings: Sequence[str], device: str = devices.CPU) -> Iterator[Step]:
    state, before = lstm.blank_state(model.net, 1), "\n"
    for spelling in map(text.folding_for(model.words), spellings):
        symbols = model.alphabet.encode(spelling)
        logits = lstm.read(model.net, state, model.alphabet.encode(before + spelling[:-1]))[len(before) - 1 :]
        moves = model.moves[grammar.walk(model.moves, grammar.INITIAL, symbols)]
        for row, allowed, symbol in zip(logits, moves, symbols.tolist(), strict=True):
            yield Step(lstm.frequencies(row, allowed, model.net.exp), symbol)
        before = spelling[-1] + " "


@steps.register
def _words(model: StbsModel, spellings: Sequence[str], device: str = devices.CPU) -> Iterator[Step]:
    for spelling in spellings:
        pieces = map(model.wording.fold, text.words_and_marks(spelling))
        path = model.chain.trace(REST, model.wording.symbols(pieces))
        for branch, first, end in zip(path, *model.chain.spans(REST, path), strict=True):
            yield Step(model.chain.diagram.counts[first:end].astype(np.int64), int(branch - first))


@steps.register
def _tokens(model: LlmModel, spellings: Sequence[str], device: str = devices.CPU) -> Iterator[Step]:
    engine, predictor = model.engine(device), model.predictor(device)
    prompt, heading = model.prompter.for_message()
    context = engine.fresh
    for spelling in spellings:
        tokens = model.tokeniser.encode(f" {spelling}".encode())
        prose = Prose(model.rules, model.sampling, context.tokens)
        rows = predictor.logits(prompt, [*heading, *context.tokens, *tokens[:-1]], len(tokens))
        for token, logits in zip(tokens, rows, strict=True):
            table = prose.table(logits, prose.allowed())
            yield Step(table.frequencies, int(table.tokens.searchsorted(token)))
            prose.add(token)
        context = engine.read(context, spelling, []).context
