"""Judging, without a key, whether some text is a model's cover.

The best sign is that sentence after sentence fits: all of a model's own do, and under half of a person's.
"""

from typing import NamedTuple

from stego.finding.agenda import CONVINCING_BITS
from stego.finding.paste import Paste
from stego.finding.v2.screening import WEIGHED_SENTENCES, Sighting
from stego.finding.v2.tree import Tree

FEWEST_CHARACTERS = 110  # people write many a short sentence that any model might
USUAL_BITS = 0.1  # of evidence for each character; few covers show less
MISFIT_BITS = 0.15  # against, for each character of a sentence that does not fit


class Stretch(NamedTuple):
    characters: int  # in the sentences that fit
    evidence: float  # with what speaks against it
    is_whole: bool  # no sentence in its paragraphs is a misfit

    @property
    def is_convincing(self) -> bool:
        enough = max(CONVINCING_BITS, USUAL_BITS * self.characters) * (1.0 if self.is_whole else 1.5)
        return self.characters >= FEWEST_CHARACTERS and self.evidence >= enough


def stretch_around(sighting: Sighting, paste: Paste, tree: Tree) -> Stretch:
    """The sighted paragraph, and the author's next ones that add to it."""
    layout, index = sighting.layout, sighting.paragraph
    coding = max(sighting.evidence, key=sighting.evidence.__getitem__)
    step, read, stretch = tree.root, 0, Stretch(0, -2 * layout.chance_bits, True)
    for paragraph in (index, *layout.later_by_author(index)):
        first = max(0, sighting.first - 2) if paragraph == index else 0
        sentences = layout.sentences[paragraph][first : first + WEIGHED_SENTENCES - read]
        after, (characters, evidence, is_whole) = step, stretch
        for sentence in sentences:
            if paste.is_claimed(layout, sentence.start):
                continue
            after, read = tree.read(after, sentence.spelling, None) or after, read + 1
            if coding in after.evidence:
                characters, evidence = characters + len(sentence.spelling), evidence + after.evidence[coding]
            elif sentence.has_stop:  # a last one without may just have been cut
                evidence, is_whole = evidence - MISFIT_BITS * len(sentence.spelling), False
        if paragraph == index or (evidence > stretch.evidence and is_whole == stretch.is_whole):
            step, stretch = after, Stretch(characters, evidence, is_whole)
    return stretch
