"""What a search in format 2 can say of a paste that gave no secret."""

from stego.errors import RevealError
from stego.finding import diagnosis
from stego.finding.agenda import CONVINCING_BITS
from stego.finding.diagnosis import Finding, Rank
from stego.finding.v2.search import Ending, Search

# A person's sentences seldom add up to this much, however many of them a paste has.
CERTAIN_BITS = 1.5 * CONVINCING_BITS


def diagnose(search: Search) -> Finding | None:
    evidence, ending = search.strongest_evidence(), search.first_ending()
    if ending and (evidence > 0 or search.model.info.has_serial):
        return Finding(Rank.KEYED, evidence, _error(ending))
    if evidence < CERTAIN_BITS:
        return None
    lacks_serial = search.model.info.has_serial and not search.serials
    error = diagnosis.serial_needed() if lacks_serial else diagnosis.wrong_key(search.model)
    return Finding(Rank.EVIDENT, evidence, error)


def _error(ending: Ending) -> RevealError:
    if ending.is_short and ending.is_cut:
        return diagnosis.cut()
    if ending.is_short and ending.misfit is None:
        return diagnosis.part_missing()
    return diagnosis.changed(ending.misfit.spelling[: 4 * diagnosis.NEAR_CHARACTERS] if ending.misfit else None)
