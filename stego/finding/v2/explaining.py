"""What a search in format 2 can say of a paste that gave no secret."""

from stego.errors import RevealError
from stego.finding import diagnosis
from stego.finding.diagnosis import Finding, Rank
from stego.finding.v2.search import Ending, Search

KEYED_BITS = 8.0  # of evidence. One wrong key in 256 passes the check byte, so that alone proves too little
HUMAN_RATE = 2.5  # bits a character that people's text costs a model


def diagnose(search: Search) -> Finding | None:
    model, stretch, ending = search.model, search.likeliest_stretch(), search.first_ending()
    if stretch is None:
        return None
    # If two models could have written it, the one that needs fewer bits did.
    saved_bits = stretch.characters * max(0.1, HUMAN_RATE - model.rate)
    if ending and (model.info.has_serial or (ending.evidence > KEYED_BITS and stretch.evidence > KEYED_BITS)):
        return Finding(Rank.KEYED, saved_bits, _error(ending))
    if not stretch.is_convincing:
        return None
    if model.info.has_serial and not search.serials:
        # Nothing but its own cover keeps to a diagram for so long.
        return Finding(Rank.KEYED if stretch.is_whole else Rank.EVIDENT, saved_bits, diagnosis.serial_needed())
    if stretch.is_whole or model.info.has_serial:
        return Finding(Rank.EVIDENT, saved_bits, diagnosis.wrong_key(model))
    return Finding(Rank.PLAUSIBLE, saved_bits, diagnosis.other_model())


def _error(ending: Ending) -> RevealError:
    if ending.is_short and ending.is_cut:
        return diagnosis.cut()
    if ending.is_short and ending.misfit is None:
        return diagnosis.part_missing()
    return diagnosis.changed(ending.misfit.spelling[: 4 * diagnosis.NEAR_CHARACTERS] if ending.misfit else None)
