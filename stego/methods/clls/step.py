"""One character of one candidate: from logits to a table, and from the table to a symbol. Shared by both back ends."""

from typing import NamedTuple

from stego.backends.ops import Ints, clamp, peak, pick, row_of, select, shared, total
from stego.formats import coder
from stego.methods.clls.grammar import FINAL, Grammar
from stego.methods.clls.lstm import Lstm

EXP_ENTRIES = 2048
EXP_PEAK = 1 << 22
CHANCE_BITS = 32
# Characters after the payload, past which the sentence is closed at the next word's end.
LONGEST_ENDING = 160
LONGEST_LIKELIEST_ENDING = 40  # always taking the likeliest soon goes round in circles
_FAR = 1 << 40


class Tables(NamedTuple):
    """All of a model that writing and reading need."""

    net: Lstm
    grammar: Grammar
    exp: Ints  # a symbol's frequency, by how far its logit is below the best


class Lane(NamedTuple):
    fed: Ints  # the last symbol, as the LSTM takes it
    state: Ints  # of the grammar
    span: Ints
    value: Ints
    position: Ints
    ending: Ints  # characters since the payload was out, the one that completed it included
    length: Ints  # stops growing once the text is complete
    complete: Ints
    chance: Ints  # of the last symbol, out of 2^CHANCE_BITS


@shared
def frequencies(logits: Ints, allowed: Ints, exp: Ints) -> Ints:
    masked = logits + (allowed * _FAR - _FAR)
    return exp[clamp(peak(masked) - masked, 0, EXP_ENTRIES - 1)] * allowed


@shared
def step(lane: Lane, logits: Ints, given: Ints, tables: Tables, stream: coder.Stream, bits: int) -> Lane:
    """`given` is the next input of the start string, or negative after it. `bits` is 0 for the arithmetic coder."""
    moves = row_of(tables.grammar.moves, lane.state)
    natural = frequencies(logits, moves >= 0, tables.exp)
    table = coder.likeliest(natural, (lane.ending == 0) * bits) if bits else natural
    symbol, span, value, position = coder.choose(table, lane.span, lane.value, lane.position, stream.windows)
    closer = tables.grammar.closers[lane.state]
    longest = LONGEST_LIKELIEST_ENDING if bits else LONGEST_ENDING
    symbol = select((lane.ending > longest) & (closer >= 0), closer, symbol)
    free = given < 0
    state = select(free, pick(moves, symbol), lane.state)
    ending = lane.ending + (free & coder.delivered(span, position, stream.goal))
    return Lane(
        select(free, symbol + logits.shape[-1] * (state & 1), given),
        state,
        select(free, span, lane.span),
        select(free, value, lane.value),
        select(free, position, lane.position),
        ending,
        lane.length + 1 - lane.complete,
        lane.complete | ((ending > 0) & (state == FINAL)),
        (pick(natural, symbol) << CHANCE_BITS) // total(natural),
    )
