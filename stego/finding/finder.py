"""One search of a paste, over every model and both formats."""

from collections.abc import Iterator
from functools import cached_property

from stego.errors import RevealError, SerialNeededError
from stego.finding import agenda, diagnosis
from stego.finding.agenda import Later, Reading, Task
from stego.finding.layouts import Layout
from stego.finding.paste import Paste
from stego.finding.v1 import base as v1
from stego.finding.v1.base import Clues
from stego.finding.v1.clls import CllsSearch
from stego.finding.v1.llm import LlmSearch
from stego.finding.v1.respelling import respellings
from stego.finding.v1.stbs import StbsSearch
from stego.finding.v2 import explaining
from stego.finding.v2 import search as v2
from stego.finding.v2.tree import Tree
from stego.formats import serials
from stego.keys import Key
from stego.methods.base import Model
from stego.progress import Reporter

NEXT_MODEL_DOUBT = 1.75  # a model loads only when the earlier ones have no likely guess left
SEEN_COVER_DOUBT = 5.0
RESPELLING_DOUBT = 2.5
NEEDLESS_SERIAL_DOUBT = 3.0  # that the receiver gave a serial for a method that has none
FORMAT_1_SEARCHES: dict[str, type[v1.Search]] = {"clls": CllsSearch, "stbs": StbsSearch, "llm": LlmSearch}


class Finder:
    def __init__(self, text: str, clues: Clues, key: type[Key], has_passphrase: bool, report: Reporter) -> None:
        self._paste, self._given, self._report = Paste(text, key.derivation_seconds), clues, report
        self._agenda = agenda.Agenda(self._paste.effort, has_passphrase, _sees_more)
        self._has_passphrase = has_passphrase
        self._authors: set[str] = set()  # the models whose covers have opened
        self._searches: list[v2.Search] = []
        self._old_searches: list[v1.Search] = []

    def readings(self, models: Iterator[Model]) -> Iterator[Reading]:
        """The likeliest first. Call `claim` for one that opens, before taking the next."""
        return self._agenda.run(self._try_next(models))

    def claim(self, reading: Reading) -> None:
        self._paste.claim(reading.layout, reading.spans)
        self._paste.opened_heads.add(reading.head)
        self._agenda.reward()
        self._authors.add(reading.model.id)
        self._paste.effort.refill()

    def explanation(self) -> RevealError | None:
        """Why the likeliest cover in the unclaimed text did not open. None if nothing there looks like one."""
        if not self._paste.has_room():
            return None
        findings = [(search.model, explaining.diagnose(search)) for search in self._searches]
        if not any(found and found.rank == diagnosis.Rank.KEYED for _, found in findings):
            # An older model often finds something familiar in a newer one's cover, and seldom the other way round.
            newer = {model.method for model, found in findings if found and model.file.format > 1}
            for search in (search for search in self._old_searches if search.model.method not in newer):
                found = search.diagnose()
                if found and not self._has_passphrase and not isinstance(found.error, SerialNeededError):
                    found = found._replace(error=diagnosis.format_1())
                findings.append((search.model, found))
        if self._given.serials:  # the receiver knows that much of the method
            findings = [(model, found) for model, found in findings if model.info.has_serial]
        if self._authors and self._paste.layout.chance_bits:  # in a long chat, something looks like any model's
            findings = [(model, found) for model, found in findings if model.id in self._authors]
        ranked = [found for _, found in findings if found]
        return max(ranked, key=lambda found: found[:2]).error if ranked else None

    @cached_property
    def _serials(self) -> list[bytes]:
        return self._given.serials or serials.search(self._paste.texts())

    def _try_next(self, models: Iterator[Model]) -> Task:
        if not self._paste.has_room() or (model := next(models, None)) is None:
            return
        clues = self._given._replace(serials=self._serials if model.info.has_serial else [])
        tree = Tree(model, clues.device, self._report)
        self._searches.append(v2.Search(self._paste, tree, clues.serials))
        doubt = NEEDLESS_SERIAL_DOUBT * bool(self._given.serials and not model.info.has_serial)
        yield Later(doubt, self._searches[-1].start(), self._searches[-1])
        if model.file.format == 1:
            old = self._old_search(model, clues, self._paste.layouts(model.knows))
            self._old_searches.append(old)
            yield Later(doubt + 0.5, old.start(), old)
            yield Later(doubt + RESPELLING_DOUBT, self._respell(model, clues), old)
        yield Later(NEXT_MODEL_DOUBT, self._give_way(models))

    def _give_way(self, models: Iterator[Model]) -> Task:
        """Screening a long paste is dear, so it waits while a cover that has been seen has guesses left."""
        is_seen = self._paste.layout.is_long and self._searches[-1].sightings.has_clear_one()
        yield Later(SEEN_COVER_DOUBT if is_seen else NEXT_MODEL_DOUBT, self._try_next(models))

    def _respell(self, model: Model, clues: Clues) -> Task:
        if self._paste.has_room():
            for layout, doubt in respellings(self._paste.layout, model.knows):
                doubt += RESPELLING_DOUBT
                yield Later(doubt, self._old_search(model, clues, [(layout, doubt)]).start())

    def _old_search(self, model: Model, clues: Clues, layouts: list[tuple[Layout, float]]) -> v1.Search:
        return FORMAT_1_SEARCHES[model.method](self._paste, layouts, model, clues, self._report)


def _sees_more(searcher: object) -> bool:
    return isinstance(searcher, v2.Search) and searcher.sightings.has_clear_one()
