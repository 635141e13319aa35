"""Finding CLLS covers in format 1."""

from stego.finding.agenda import CONVINCING_BITS, Later, Task, shortfall
from stego.finding.diagnosis import Finding, Rank, damage, other_model
from stego.finding.v1.base import FAMILIAR_TOKENS, Begin, Search
from stego.formats.v1 import clls, envelope
from stego.formats.v1.text import WORD, fold
from stego.methods.clls.model import CllsModel

FEWEST_CHARACTERS = 8 * envelope.SMALLEST // 3  # at three bits each
DIAGNOSED_CHARACTERS = 20_000
MOST_STRANGERS = 1  # words that the model lacks, among a damaged cover's first tokens
WEIGHED_TOKENS = 60
# The bundled model's text is so varied that its first hundred characters show little evidence.
CREDIT_BITS = 10.0


class CllsSearch(Search):
    model: CllsModel

    def start(self) -> Task:
        self._rules = clls.rules(self.model)
        self._passages: dict[Begin, clls.CllsPassage] = {}
        self._likely: list[tuple[float, Begin, int]] = []  # doubt, begin and the characters before its payload
        yield from self.guesses(self.likeliest_begins(), self._rules.word_counts, self._guess)

    def diagnose(self) -> Finding | None:
        unclaimed = [likely for likely in self._likely if not self.is_spent(likely[1])]
        if not unclaimed:
            return None
        _, begin, skip = min(unclaimed, key=lambda likely: likely[0])
        passage = self._passages[begin]
        evidence = max(passage.evidence(skip).values())
        enough = 2 * begin.layout.chance_bits + (0.0 if begin.is_familiar else CONVINCING_BITS)
        if self._rivalry(begin) or evidence < enough or self._strangers(begin) > MOST_STRANGERS:
            return None
        stop = begin.end_of(passage.fitting_tokens(skip, DIAGNOSED_CHARACTERS))
        error = damage(begin.layout, begin.offset, stop, self.model)
        if begin.is_familiar:
            return Finding(Rank.FAMILIAR, evidence, error)
        return Finding(Rank.PLAUSIBLE, evidence, other_model() if error.near else error)

    def _strangers(self, begin: Begin) -> int:
        layout = begin.layout
        end = min(begin.end_of(WEIGHED_TOKENS), layout.paragraphs[layout.paragraph_at(begin.offset)].end)
        words = (fold(word) for word in WORD.findall(layout.text, begin.end_of(FAMILIAR_TOKENS), end))
        return sum(not (self.model.knows(word) or self.model.knows(f"{word}.")) for word in words)

    def _rivalry(self, begin: Begin) -> float:
        return self.paste.rivalry(begin.layout, begin.layout.paragraph_at(begin.offset), self.model.rate)

    def _guess(self, begin: Begin, words: int, doubt: float) -> Task:
        if begin not in self._passages:
            self._passages[begin] = clls.CllsPassage(self._rules, begin.tokens, self.charge)
        passage = self._passages[begin]
        skip = passage.skip(words)
        if skip is None or passage.fit(skip) < FEWEST_CHARACTERS:
            return
        evidence, doubt = passage.evidence(skip), doubt + self._rivalry(begin)
        best, credit = max(evidence.values()), CREDIT_BITS - begin.layout.chance_bits
        self._likely.append((doubt + shortfall(best + credit), begin, skip))
        for bits, own in evidence.items():
            offer = self.offer(
                begin, passage.payload(skip, bits), self._rules.decompress, lambda used: passage.tokens_in(skip + used)
            )
            yield Later(doubt + shortfall(own + credit) + min(4.0, (best - own) / 2), offer)
