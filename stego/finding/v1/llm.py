"""Finding LLM covers in format 1."""

from stego.errors import RevealError
from stego.finding.agenda import Task
from stego.finding.diagnosis import Finding, Rank, damage
from stego.finding.v1.base import Begin, Search
from stego.formats.v1 import llm
from stego.methods.llm.model import LlmModel

FOREIGN = 0.12  # the share of tokens outside their tables from which a text is taken for no cover
SLACK = 3  # tokens, before the start of a text is given up on
FEWEST_TOKENS = 36  # to judge a text by
DIAGNOSED_TOKENS = 160
CUT_TOKENS = 2  # what is left of a word that was cut in two


class LlmSearch(Search):
    model: LlmModel

    def start(self) -> Task:
        self._rules = llm.Rules(self.model, self.clues.topic, self.clues.device)
        self._passages: dict[Begin, llm.Passage] = {}
        self._first: tuple[Begin, int] | None = None  # the likeliest guess that keeps to the rules
        yield from self.guesses(self.likeliest_begins(), self._rules.word_counts, self._guess)

    def diagnose(self) -> Finding | None:
        """Under another topic a cover leaves the tables now and then. Other text often does."""
        if self._first is None or self.is_spent(self._first[0]):
            return None
        begin, words = self._first
        passage, paragraph = self._passages[begin], begin.layout.paragraphs[begin.layout.paragraph_at(begin.offset)]
        if begin.layout.text[begin.offset : paragraph.end].islower():  # it has lost its capitals, which carried bits
            return None
        misfits = self._misfits(passage, words, begin, paragraph.end)
        while len(passage.shares) < DIAGNOSED_TOKENS and len(misfits) <= FOREIGN * len(passage.shares) + SLACK:
            if not passage.extend():
                break
            misfits = self._misfits(passage, words, begin, paragraph.end)
        read = min(len(passage.shares), (paragraph.end - begin.offset) // 4)
        if read < FEWEST_TOKENS or len(misfits) > FOREIGN * read:
            return None
        is_topical = bool(self.clues.topic)
        rank = Rank.FAMILIAR if is_topical or begin.is_familiar or not misfits else Rank.PLAUSIBLE
        if misfits and (is_topical or (not begin.is_familiar and len(misfits) > 1)):
            advice = "Check that it is the sender's, word for word." if is_topical else "Ask the sender for it."
            error = RevealError(f"This text seems to need its topic. {advice}", field="topic", code="wrong_topic")
            return Finding(rank, read, error)
        stop = begin.end_of(passage.tokens_in(misfits[0])) if misfits else paragraph.end
        return Finding(rank, read, damage(begin.layout, begin.offset, stop, self.model))

    def _guess(self, begin: Begin, words: int, _doubt: float) -> Task:
        passage = self._passages.get(begin) or llm.Passage(self._rules, begin.tokens, self.charge)
        if not passage.is_plain(words):
            return
        self._passages[begin] = passage
        self._first = self._first or (begin, words)

        def used(symbols: int) -> int:
            return passage.tokens_in(passage.firsts[words][0] + symbols)

        yield from self.offer(begin, passage.payload(words), self._rules.decompress, used)

    def _misfits(self, passage: llm.Passage, words: int, begin: Begin, end: int) -> list[int]:
        """The tokens outside their tables, between the payload's start and the offset `end`."""
        first = passage.firsts[words][0] if words in passage.firsts else len(passage.shares)
        found = [at for at, (low, high, _) in enumerate(passage.shares[first:], first) if low == high]
        return [at for at in found if begin.end_of(passage.tokens_in(at + CUT_TOKENS)) < end]
