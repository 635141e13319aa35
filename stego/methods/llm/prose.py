"""From logits to the table of tokens that may come next. These rules keep a cover plain, and are part of both formats.

A cover has only words, contractions, commas and the marks that end a sentence. So it is its own canonical form, and
tokenising it gives back the tokens that were chosen. In English a token's kind says all that matters of it. A model for
another language has an alphabet as well, which judges each word as it grows.
"""

from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from stego.methods.llm import transformer
from stego.methods.llm.alphabet import ScriptAlphabet
from stego.methods.llm.tokeniser import Tokeniser
from stego.store.file import ModelFile, invalid

NAT = int(transformer.STEPS)
BARRED = 1 << 26  # both are far more than any difference of logits
AVOIDED = 1 << 23
SHORTEST_SENTENCE = 4  # words
USUAL_SENTENCE = 11
LONG_SENTENCE = 24  # from here on, each word makes a stop likelier
LONGEST_SENTENCE = 60
LONGEST_WORD = 4  # tokens
TAIL_MARGIN = 2 * NAT  # how near the best of all logits a word's tail must be
REPEAT = 5  # no run of this many tokens comes twice
RECENT = 96  # tokens within which a long word is less likely to come again
LONG_WORD = 6  # characters, with its space


class TokenKind(IntEnum):
    NEVER = 0
    SMALL = 1  # a space, and the start of a word
    CAPITAL = 2
    TAIL = 3  # more of the same word
    CONTRACTION = 4
    COMMA = 5
    STOP = 6
    CASELESS = 7  # a space, and the start of a word whose first letter has no case or is not yet whole


FIRST_WORDS = frozenset({TokenKind.CAPITAL, TokenKind.CASELESS})
WORDS = FIRST_WORDS | {TokenKind.SMALL}


class Table(NamedTuple):
    tokens: np.ndarray  # ascending
    frequencies: np.ndarray

    def share(self, token: int) -> tuple[int, int, int]:
        """As the coder's encoder takes it: (low, high, whole), with no width if the token is not here."""
        low, high = (int(self.frequencies[: self.tokens.searchsorted(bound)].sum()) for bound in (token, token + 1))
        return low, high, int(self.frequencies.sum())


class Sampling(NamedTuple):
    """How boldly to choose, in 256ths of a nat."""

    margin: int  # below the best score, past which a token is left out
    inverse_temperature: int
    repetition_penalty: int
    brevity_penalty: int = 0  # on a stop, for each word by which the sentence falls short of USUAL_SENTENCE


class TokenRules:
    """What the file says of tokens."""

    def __init__(self, file: ModelFile, tokeniser: Tokeniser) -> None:
        self.tokeniser = tokeniser
        self.kinds = file.tensor("kinds", np.uint8, (len(tokeniser.pieces),), 0, max(TokenKind))
        self.exponentials = transformer.exponentials(file).astype(np.int64)
        self.stops = np.flatnonzero(self.kinds == TokenKind.STOP)
        self.unwanted = file.tensor("unwanted_pairs", np.int32, (None, 2), 0, len(self.kinds) - 1)
        self._bars: dict[frozenset[TokenKind], np.ndarray] = {}
        self.alphabet = (
            ScriptAlphabet("".join(file.lines("alphabet")), tokeniser) if "alphabet" in file.tensors else None
        )
        if not (len(self.stops) and FIRST_WORDS.intersection(self.kinds.tolist())):
            raise invalid("tensor 'kinds'")

    def bars(self, allowed: frozenset[TokenKind]) -> np.ndarray:
        if allowed not in self._bars:
            self._bars[allowed] = np.where(np.isin(self.kinds, list(allowed)), 0, BARRED).astype(np.int32)
        return self._bars[allowed]


class Prose:
    """A cover so far. It takes any token, because an opening may hold what the model could not write."""

    def __init__(self, rules: TokenRules, sampling: Sampling, tokens: Iterable[int] = ()) -> None:
        self._rules, self._sampling = rules, sampling
        self.tokens: list[int] = []
        self.words = 0  # its spaces: the model sees one before the first word too
        self.at_stop = True
        self._sentence_words = 0
        self._word_tokens = 0
        self._word_starts = [0]
        self._followers: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
        for token in tokens:
            self.add(token)

    def add(self, token: int) -> None:
        piece = self._rules.tokeniser.pieces[token]
        if piece.startswith(b" "):
            self._followers[self._lead_up()].append(token)
            self._word_starts.append(len(self.tokens))
            self.words += 1
            self._sentence_words = 1 if self.at_stop else self._sentence_words + 1
            self._word_tokens = 0
        self._word_tokens += 1
        self.at_stop = piece.rstrip(b'")').endswith((b".", b"!", b"?"))
        self.tokens.append(token)

    def _lead_up(self) -> tuple[int, ...]:
        """What the next token would make a repeat of. With an alphabet it is counted in words: tokens may be bytes."""
        first = self._word_starts[1 - REPEAT :][0] if self._rules.alphabet else 1 - REPEAT
        return tuple(self.tokens[first:])

    def allowed(self) -> frozenset[TokenKind]:
        """The kinds that may come next."""
        if self.at_stop:
            return self.new_word()
        alphabet, last = self._rules.alphabet, self._rules.tokeniser.pieces[self.tokens[-1]]
        if alphabet and alphabet.is_unfinished(self.tokens[-self._word_tokens :]):
            return frozenset({TokenKind.TAIL})
        if not last[-1:].isalnum() and last[-1] < 0x80:
            return WORDS
        if self._sentence_words >= LONGEST_SENTENCE:
            return frozenset({TokenKind.STOP})
        kinds = WORDS | {TokenKind.COMMA}
        if self._sentence_words >= SHORTEST_SENTENCE:
            kinds |= {TokenKind.STOP}
        if alphabet:
            kinds |= {TokenKind.TAIL}
        elif last.lstrip().isalpha():
            kinds |= (
                {TokenKind.CONTRACTION, TokenKind.TAIL} if self._word_tokens < LONGEST_WORD else {TokenKind.CONTRACTION}
            )
        return kinds

    def new_word(self) -> frozenset[TokenKind]:
        """The kinds that may begin a word here."""
        return FIRST_WORDS if self.at_stop else WORDS

    def table(self, logits: np.ndarray, allowed: frozenset[TokenKind]) -> Table:
        """The allowed tokens that come within the margin of the best. It is never empty."""
        rules, scores = self._rules, self._scores(logits, allowed)
        if allowed == {TokenKind.TAIL}:
            scores[self._needed_tails(scores)] += BARRED
        elif TokenKind.TAIL in allowed:
            # Where the model wants a tail that would be tokenised otherwise, its second choice makes a non-word.
            likely = np.flatnonzero(logits >= logits.max() - TAIL_MARGIN)
            for token in likely[rules.kinds[likely] == TokenKind.TAIL].tolist():
                scores[token] += BARRED * self._takes(token)
        best = scores.max()
        tokens = np.flatnonzero(scores >= best - self._sampling.margin)
        gaps = (best - scores[tokens]) * self._sampling.inverse_temperature // NAT
        return Table(tokens, (rules.exponentials.take(gaps, mode="clip") >> 15) + 1)

    def _takes(self, tail: int) -> bool:
        """Whether the word so far may go on with this token."""
        if self._rules.alphabet:
            return self._rules.alphabet.fits((*self.tokens[-self._word_tokens :], tail))
        return self._rules.tokeniser.joins(self.tokens[-1], tail)

    def _needed_tails(self, scores: np.ndarray) -> list[int]:
        """For a word that cannot end here: the best tail that it takes, however unlikely, and those near that one."""
        tails = np.flatnonzero(self._rules.kinds == TokenKind.TAIL)
        taken: list[int] = []
        for tail in tails[np.argsort(-scores[tails])].tolist():
            if taken and scores[tail] < scores[taken[0]] - self._sampling.margin:
                break
            if self._takes(tail):
                taken.append(tail)
        return taken

    def _scores(self, logits: np.ndarray, allowed: frozenset[TokenKind]) -> np.ndarray:
        rules, pieces = self._rules, self._rules.tokeniser.pieces
        scores = logits - rules.bars(allowed - {TokenKind.TAIL})
        scores[rules.stops] += max(0, self._sentence_words - LONG_SENTENCE) * (NAT // 4)
        scores[rules.stops] -= max(0, USUAL_SENTENCE - self._sentence_words) * self._sampling.brevity_penalty
        recent = {token for token in self.tokens[-RECENT:] if len(pieces[token].decode(errors="ignore")) >= LONG_WORD}
        stale = [token for token in recent if rules.kinds[token] in (TokenKind.SMALL, TokenKind.CASELESS)]
        scores[stale] -= self._sampling.repetition_penalty
        stutters = self.tokens[-2:] if self.tokens[-3:-2] == self.tokens[-1:] else self.tokens[-1:]  # "a bit a bit"
        if rules.alphabet:  # a token may be a letter or a byte, and those do come twice
            stutters = [token for token in stutters if rules.kinds[token] != TokenKind.TAIL]
        repeats = self._followers.get(self._lead_up(), [])
        unwanted = rules.unwanted[rules.unwanted[:, 0] == self.tokens[-1], 1].tolist() if self.tokens else []
        scores[stutters + repeats + unwanted] -= AVOIDED
        return scores
