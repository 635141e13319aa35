"""A paste under the model, from each place where a cover may begin. Tokens are read only as they are asked for."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from stego import envelope, limits
from stego.formats import coder
from stego.methods.base import Guess
from stego.methods.llm import wording
from stego.methods.llm.context import Context, Prompt
from stego.methods.llm.prose import LEAD_TOKENS, MOST_TOKENS, Prose, Rules
from stego.progress import Reporter
from stego.text.paste import Begin, placings

FIRST_TOKENS = 18  # enough to drop most texts that the model did not write
TOKENS_AT_ONCE = 36
PLAIN_TOKENS = 16  # no payload is shorter
SEARCH_TOKENS = 1500  # through the model, in search of a cover's first word
LARGEST_PAYLOAD = envelope.SMALLEST + 2 + limits.LLM_SECRET_BYTES

Share = tuple[int, int, int]


class Trail:
    """The tokens from one begin on, and their shares. All word counts use the same pass through the model."""

    def __init__(self, begin: Begin, rules: Rules, counts: Sequence[int], prompt: Callable[[], Prompt]) -> None:
        self._rules, self._counts, self._prompt = rules, counts, prompt
        self.tokeniser = rules.tokeniser
        self._text = wording.as_read(begin.reading.tokens[begin.index : begin.index + MOST_TOKENS])
        self._context: Context | None = None
        self._prose = Prose(rules)
        self._waiting = islice(rules.tokeniser.lazily(self._text), MOST_TOKENS)
        self.shares: list[Share] = []
        self.firsts: dict[int, tuple[int, Share]] = {}  # by word count: where a payload would begin, and with what

    @property
    def tokens(self) -> list[int]:
        return self._prose.tokens

    def is_plain(self, count: int) -> bool:
        """Whether a payload after `count` words would start by the rules. This needs no model."""
        prose, plain = Prose(self._rules), 0
        for token in islice(self.tokeniser.lazily(self._text), LEAD_TOKENS + PLAIN_TOKENS):
            if plain or self._begins_payload(prose, token) == count:
                if self._rules.kinds[token] not in (prose.allowed() if plain else prose.new_word()):
                    return False
                plain += 1
                if plain == PLAIN_TOKENS:
                    return True
            prose.add(token)
        return False

    def extend(self) -> bool:
        """Read a few more tokens, if there are any."""
        batch, prose = list(islice(self._waiting, TOKENS_AT_ONCE if self.shares else FIRST_TOKENS)), self._prose
        self._context = self._context or Context(self._prompt())
        for token, logits in zip(batch, self._context.read(batch), strict=True):
            if (count := self._begins_payload(prose, token)) in self._counts:
                self.firsts[count] = len(self.shares), prose.table(logits, prose.new_word()).share(token)
            self.shares.append(prose.table(logits, prose.allowed()).share(token))
            prose.add(token)
        return bool(batch)

    def payload(self, count: int, moved: Callable[[], None]) -> Iterator[np.ndarray]:
        """Batches of shares, for a `coder.Reader`."""
        while count not in self.firsts:
            if not self.extend():
                return
        done, first = self.firsts[count]
        yield np.array([first])
        done += 1
        while done < len(self.shares) or self.extend():
            moved()
            batch = self.shares[done:]
            done += len(batch)
            yield np.array(batch)

    def _begins_payload(self, prose: Prose, token: int) -> int:
        """The word count for which this token would be the payload's first, or 0."""
        return prose.words * self.tokeniser.pieces[token].startswith(b" ")


def guesses(
    begins: Sequence[Begin], counts: Sequence[int], follow: Callable[[Begin], Trail], report: Reporter
) -> Iterator[Guess]:
    trails: dict[Begin, Trail] = {}
    searched, found = 0, None
    for begin, count in placings(begins, counts):
        if found and not begin.familiar and _within(begin, found):
            continue
        trail = trails.get(begin) or follow(begin)
        if not trail.is_plain(count):
            continue
        trails[begin], before = trail, len(trail.shares)
        reader = coder.Reader(trail.payload(count, partial(report, "Reading the text")))
        start = reader.read(envelope.SMALLEST)
        searched += len(trail.shares) - before
        if len(start) == envelope.SMALLEST:
            if begin.familiar and count == counts[0] and begin.opens_paragraph:
                found = begin  # a paragraph that opens as a cover does and fits this far holds no other
            yield Guess(start[: envelope.SALT_BYTES], partial(_after_salt, reader))
        if searched > SEARCH_TOKENS:
            return


def _within(begin: Begin, earlier: Begin) -> bool:
    end = earlier.reading.paragraph_end(earlier.index)
    return begin.reading is earlier.reading and earlier.index < begin.index < end


def _after_salt(reader: coder.Reader, _keys: envelope.Keys, count: int) -> bytes:
    wanted = envelope.SALT_BYTES + count
    return reader.read(wanted)[envelope.SALT_BYTES :] if wanted <= LARGEST_PAYLOAD else b""  # else a wrong key's length
